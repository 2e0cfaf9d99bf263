/* The limit on open files. */
#ifndef WAKE_TOOL_SYSTEM_DESCRIPTORS_H
#define WAKE_TOOL_SYSTEM_DESCRIPTORS_H

#include <stdint.h>

/* Raises it as far as this process may, and returns the limit that then holds. */
uint64_t descriptors_raise_limit(void);

#endif
