#include "tool/system/rescued_folders.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/base/count.h"

/* The XDG specification says to ignore a relative path. */
static const char *absolute_setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value == '/' ? value : NULL;
}

bool own_rescue_folder(char path[PATH_MAX])
{
    const char *state = absolute_setting("XDG_STATE_HOME"), *home = absolute_setting("HOME");
    return (state || home) && snprintf(path, PATH_MAX, "%s%s/wakelog", state ? state : home,
                                       state ? "" : "/.local/state") < PATH_MAX;
}

static void visit_services(const char *parent, void (*visit)(void *, const char *), void *context)
{
    DIR *folder = opendir(parent);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char path[PATH_MAX];
        uint64_t user;
        snprintf(path, sizeof path, "%s/%s", parent, entry->d_name);
        if (parse_count(entry->d_name, strlen(entry->d_name), UINT32_MAX, &user) && user &&
            is_service_user((uid_t)user))
            visit(context, path);
    }
    if (folder)
        closedir(folder);
}

static bool is_own(const char *path)
{
    struct stat folder;
    return stat(path, &folder) == 0 && folder.st_uid == geteuid();
}

/* Only the default trace folders are rescued unasked, so WAKELOG_DIR otherwise stands alone. */
void rescued_folders_each(bool is_named, void (*visit)(void *, const char *), void *context)
{
    char path[PATH_MAX];
    if ((!is_named || absolute_setting("XDG_STATE_HOME")) && own_rescue_folder(path) &&
        is_own(path))
        visit(context, path);
    if (is_named)
        return;
    snprintf(path, sizeof path, SYSTEM_RESCUE_FOLDER "/%u", geteuid());
    visit(context, path);
    if (geteuid() != 0)
        return;
    visit_services(SYSTEM_RESCUE_FOLDER, visit, context);
    visit_services(SYSTEM_RESCUE_FOLDER "/" DYNAMIC_USERS_FOLDER, visit, context);
}
