/* For root's services: which users have traces, and working as one of them. */
#ifndef WAKE_TOOL_SYSTEM_USERS_H
#define WAKE_TOOL_SYSTEM_USERS_H

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

#define DEFAULT_FOLDERS_PARENT "/dev/shm"

/*
 * Visits each user's default folder, or with WAKELOG_DIR each trace in that. It opens none of them,
 * and follows no link. A user may come several times.
 */
void trace_owners_each(void (*visit)(void *context, const char *name, const struct stat *file),
                       void *context);

/* For a child: gives up root for good, and ends with its parent. Does nothing for the own user. */
bool become_user(uid_t user, gid_t group, pid_t parent);
/* Opens the folder `name`, which it creates for that owner if need be. -1 and errno on failure. */
int owned_folder_open(int parent, const char *name, uid_t owner, mode_t mode);

#endif
