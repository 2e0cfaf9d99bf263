/* Stands for existing code, written for a logger with handles and syslog's priorities. */
#include "log.h"

#include <errno.h>
#include <stdint.h>

struct logger;

struct peer {
    uint8_t name[8];
    unsigned retries : 3;
};

static void connect_peer(struct logger *logger, const struct peer *peer)
{
    log_enter(logger);
    log_message(logger, LOG_DEBUG, "connecting to %s\n", peer->name);
    if (log_is_active(logger, LOG_DEBUG))
        log_message(logger, LOG_DEBUG, "a costly dump of %s\n", peer->name);
    errno = ECONNREFUSED;
    log_message(logger, peer->retries < 3 ? LOG_INFO : LOG_ERR, "try %d: %m\n", peer->retries);
    log_exit(logger);
}

int main(void)
{
    struct peer peer = {"store1", 2};
    connect_peer(NULL, &peer);
    peer.retries++;
    connect_peer(NULL, &peer);
    return 0;
}
