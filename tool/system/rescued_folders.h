/* Where deaths lie once they have been rescued from a logout or a shutdown. */
#ifndef WAKE_TOOL_SYSTEM_RESCUED_FOLDERS_H
#define WAKE_TOOL_SYSTEM_RESCUED_FOLDERS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* It has a folder for each user, by number. */
#define SYSTEM_RESCUE_FOLDER "/var/lib/wakelog"
/* The same within that, for root alone: systemd gives these numbers to other services later. */
#define DYNAMIC_USERS_FOLDER "dynamic"

static inline bool is_dynamic_user(uint32_t user)
{
    return user >= 61184 && user <= 65519;
}

/* One that runs services, and does not log in. */
static inline bool is_service_user(uint32_t user)
{
    return user < 1000 || is_dynamic_user(user) || user == 65534;
}

/* $XDG_STATE_HOME/wakelog. False if the user has no home. */
bool own_rescue_folder(char path[PATH_MAX]);
/* Those that go with a trace folder, default or `is_named`; for root, also those of services. */
void rescued_folders_each(bool is_named, void (*visit)(void *context, const char *path),
                          void *context);

#endif
