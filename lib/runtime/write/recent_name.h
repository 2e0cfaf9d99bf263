/* Finds the names that WAKE_NAME has noted while a call's arguments were evaluated. */
#ifndef WAKE_RUNTIME_WRITE_RECENT_NAME_H
#define WAKE_RUNTIME_WRITE_RECENT_NAME_H

#include "lib/runtime/state/thread.h"

/* The WAKE_NAME that made `text` for this site, or NULL. */
static inline const struct wake_named *
wake_recent_name(const struct wake_thread *thread, const struct wake_site *site, const char *text)
{
    for (uint32_t age = 1; age <= WAKE_NAME_SLOTS; age++) {
        const struct wake_recent_name *recent =
            &thread->names[(thread->name_count - age) % WAKE_NAME_SLOTS];
        if (recent->name.text == text && recent->site == site)
            return &recent->name;
    }
    return NULL;
}

#endif
