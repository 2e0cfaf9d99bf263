/* Lengths of time, as people read them. */
#ifndef WAKE_TOOL_BASE_DURATION_H
#define WAKE_TOOL_BASE_DURATION_H

#include <stdint.h>

#include "lib/base/buffer.h"

/* Appends it as "250 ns" or "1.250 us", and so on up to seconds. */
void duration_add(struct wake_buffer *out, uint64_t ns);

#endif
