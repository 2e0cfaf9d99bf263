/* What the client sends. The server answers each request with 8 bytes. */
#ifndef HUNTS_PROTOCOL_H
#define HUNTS_PROTOCOL_H

#include <stdint.h>

enum command { COMMAND_GET, COMMAND_SET, COMMAND_EVICT };

struct request {
    uint32_t command, key;
};

enum { BATCH = 20 }; /* requests that are sent at once */

#endif
