/* Tables in a header that two files use, and one that neither uses. */
#ifndef TABLES_H
#define TABLES_H

#include <wakelog.h>

enum port_state { PORT_DOWN, PORT_INIT, PORT_ACTIVE = 4, PORT_UP = PORT_ACTIVE, PORT_LOST = -7 };
WAKE_ENUM(port_state, PORT_DOWN, PORT_INIT, PORT_ACTIVE, PORT_UP, PORT_LOST);
WAKE_ENUM(never_used, PORT_DOWN);

#define MAY_READ 1U
#define MAY_WRITE (1 << 1)
#define MAY_LOCK 0x80000000U
#define MAY_ROAM (1ULL << 63)
WAKE_FLAGS(rights, MAY_READ, MAY_WRITE, MAY_LOCK, MAY_ROAM);

WAKE_CLASS(MAD, 3);

void second_file(void);

#endif
