/* Has the sites that the manual's commands speak of. With the argument "stay" it does not end. */
#define WAKE_MODULE "net"
#include <wakelog.h>

#include <string.h>
#include <unistd.h>

static void retry(int port)
{
    WAKE_TAG("conn", 813);
    WAKE_TAG("queue", "bulk mail");
    WAKE_SCOPE();
#line 358 "port.c"
    WAKE_DEBUG("port %d timed out after %d ms", port, 200);
    WAKE_ERROR("port %d is down", port);
}

int main(int argc, char **argv)
{
    retry(3);
    if (argc > 1 && !strcmp(argv[1], "stay"))
        pause();
    return 0;
}
