/* Records a call straight into the chunk, by the moves in its slot. */
#ifndef WAKE_RUNTIME_MOVES_H
#define WAKE_RUNTIME_MOVES_H

#include "runtime/deliver.h"

/* Takes the general way where the moves do not serve. Keeps errno. */
void wake_record_call(const struct wake_hit *hit, const char *format, va_list arguments);

#endif
