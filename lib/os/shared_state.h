/* Memory that the other copies of this very version of the library in this process can find. */
#ifndef WAKE_OS_SHARED_STATE_H
#define WAKE_OS_SHARED_STATE_H

#include <stddef.h>

/* Zeroed pages, for wake_unmap; or NULL. Where they cannot be named, no other copy finds them. */
void *wake_shared_state_make(size_t size);
/* NULL if there is none. */
void *wake_shared_state_find(void);

#endif
