#include "tool/sources/kernel/control_path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <mntent.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#define USUAL_DEBUGFS "/sys/kernel/debug"

static bool find_debugfs(char folder[PATH_MAX])
{
    struct statfs usual;
    snprintf(folder, PATH_MAX, USUAL_DEBUGFS);
    if (statfs(folder, &usual) == 0 && usual.f_type == DEBUGFS_MAGIC)
        return true;

    FILE *mounts = setmntent("/proc/mounts", "re");
    if (!mounts)
        return false;
    const struct mntent *mount = NULL;
    while ((mount = getmntent(mounts)) && strcmp(mount->mnt_type, "debugfs") != 0)
        continue;
    if (mount)
        snprintf(folder, PATH_MAX, "%s", mount->mnt_dir);
    endmntent(mounts);
    return mount != NULL;
}

static int open_below(const char *folder, int mode)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/dynamic_debug/control", folder);
    int fd = open(path, mode | O_CLOEXEC);
    return fd < 0 ? -errno : fd;
}

/* A container may have /proc read-only, and older kernels have the file in debugfs alone. */
int kernel_control_open(int mode)
{
    char debugfs[PATH_MAX];
    int in_proc = open_below("/proc", mode);
    if (in_proc >= 0 || !find_debugfs(debugfs))
        return in_proc;
    int in_debugfs = open_below(debugfs, mode);
    return in_debugfs == -ENOENT ? in_proc : in_debugfs;
}

int kernel_control_try(int mode)
{
    int fd = kernel_control_open(mode);
    if (fd < 0)
        return -fd;
    close(fd);
    return 0;
}

/* Dynamic debug has a parameter, so sysfs shows whether it was built. */
static bool may_be_built(void)
{
    return access("/sys/module", F_OK) != 0 || access("/sys/module/dynamic_debug", F_OK) == 0;
}

const char *kernel_control_explain(int error)
{
    char debugfs[PATH_MAX];
    if (error == EACCES || error == EPERM)
        return "no permission for the kernel's control file, dynamic_debug/control\n"
               "  Run the command as root:\n"
               "    sudo wakelog ...";
    if (error == EROFS)
        return "the kernel's control file is mounted read-only, as in a container\n"
               "  Run the command on the host.";
    if (error != ENOENT)
        return strerror(error);
    if (may_be_built() && !find_debugfs(debugfs))
        return "there is no /proc/dynamic_debug/control, and debugfs is not mounted\n"
               "  To mount it:\n"
               "    mount -t debugfs none " USUAL_DEBUGFS;
    return "this kernel has no dynamic debug, so its messages cannot be switched\n"
           "  Rebuild the module with -DDEBUG, or boot a kernel built with:\n"
           "    CONFIG_DYNAMIC_DEBUG=y";
}

enum status kernel_control_refuse(int error)
{
    char text[REPORT_MAX];
    snprintf(text, sizeof text, "wakelog: %s", kernel_control_explain(error));
    return report_lines(STATUS_REFUSED, text);
}
