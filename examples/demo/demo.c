/* Watches some make-believe ports for a minute. It prints nothing unless it is asked to. */
#define WAKE_MODULE "ipoib"
#include <wakelog.h>

#include <poll.h>

enum { PNP_CA_ADD, PNP_PORT_ACTIVE, PNP_PORT_DOWN };
WAKE_ENUM(pnp_event, PNP_CA_ADD, PNP_PORT_ACTIVE, PNP_PORT_DOWN);

static void port_event(int port, unsigned event)
{
    WAKE_SCOPE();
    WAKE_DEBUG("port %d: event 0x%x (%s)", port, event, WAKE_NAME(pnp_event, event));
}

int main(void)
{
    for (int sweep = 0; sweep < 600; sweep++) {
        WAKE_INFO("sweep %d begins", sweep);
        port_event(sweep % 4 + 1, sweep % 3 ? PNP_PORT_ACTIVE : PNP_PORT_DOWN);
        poll(NULL, 0, 100);
    }
    return 0;
}
