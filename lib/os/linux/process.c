#include "lib/os/process.h"

#include <errno.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

uint32_t wake_own_tid(void)
{
    return (uint32_t)syscall(SYS_gettid);
}

bool wake_own_pid_namespace(uint32_t *number)
{
    struct stat status;
    if (stat("/proc/self/ns/pid", &status) != 0)
        return false;
    *number = (uint32_t)status.st_ino;
    return true;
}

bool wake_process_is_set_id(void)
{
    return getauxval(AT_SECURE) != 0;
}

static bool process_has_capabilities(void)
{
    struct {
        uint32_t version, pid;
    } request = {0x20080522, 0};
    struct {
        uint32_t effective, permitted, inheritable;
    } sets[2] = {0};
    return syscall(SYS_capget, &request, sets) != 0 || sets[0].permitted || sets[1].permitted;
}

/* User 0 without capabilities cannot become another, so its children have nothing to drop. */
bool wake_process_is_privileged(void)
{
    uid_t users[3];
    gid_t groups[3];
    return process_has_capabilities() || getresuid(users, users + 1, users + 2) != 0 ||
           getresgid(groups, groups + 1, groups + 2) != 0 || users[0] != users[1] ||
           users[1] != users[2] || groups[0] != groups[1] || groups[1] != groups[2];
}

const char *wake_program_name(void)
{
    return program_invocation_short_name ? program_invocation_short_name : "";
}

bool wake_was_started_by_loader(void)
{
    const ElfW(Phdr) *segments = (const void *)getauxval(AT_PHDR);
    for (size_t i = 0; !getauxval(AT_BASE) && i < getauxval(AT_PHNUM); i++)
        if (segments[i].p_type == PT_INTERP)
            return true;
    return false;
}

static void path_given_to_loader(char *path, size_t size)
{
    const char *given = (const char *)getauxval(AT_EXECFN);
    size_t used = 0;
    if (*given != '/' && getcwd(path, size - 1)) {
        used = strlen(path);
        path[used++] = '/';
        given += strncmp(given, "./", 2) == 0 ? 2 : 0;
    }
    memcpy(path + used, given, strnlen(given, size - 1 - used));
}

void wake_executable_path(char *path, size_t size)
{
    if (wake_was_started_by_loader())
        path_given_to_loader(path, size);
    else if (readlink("/proc/self/exe", path, size - 1) <= 0 && program_invocation_name)
        memcpy(path, program_invocation_name, strnlen(program_invocation_name, size - 1));
}

bool wake_random_word(uint64_t *word)
{
    return syscall(SYS_getrandom, word, sizeof *word, 1 /* GRND_NONBLOCK */) == sizeof *word;
}

bool wake_libc_has_started(void)
{
    return environ != NULL;
}
