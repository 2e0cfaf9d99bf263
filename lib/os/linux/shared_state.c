#include "lib/os/shared_state.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/os/file.h"
#include "lib/os/memory.h"

/* The mapping of a memfd shows its name in /proc/self/maps. */
#define STATE_NAME "wakelog-" WAKELOG_VERSION "-state"

void *wake_shared_state_make(size_t size)
{
    void *pages = MAP_FAILED;
    int fd = (int)syscall(SYS_memfd_create, STATE_NAME, 1 /* MFD_CLOEXEC */);
    if (fd >= 0) {
        if (wake_file_size_limit() >= size && ftruncate(fd, (off_t)size) == 0)
            pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
        close(fd);
    }
    return pages == MAP_FAILED ? wake_map_pages(size) : pages;
}

static void *state_in_lines(char *lines)
{
    char *name = strstr(lines, "/memfd:" STATE_NAME " ");
    if (!name)
        return NULL;
    while (name > lines && name[-1] != '\n')
        name--;
    return (void *)(uintptr_t)strtoull(name, NULL, 16);
}

void *wake_shared_state_find(void)
{
    char lines[2048];
    void *found = NULL;
    size_t kept = 0;
    ssize_t got = 0;
    int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    while (!found && (got = read(fd, lines + kept, sizeof lines - 1 - kept)) > 0) {
        lines[kept + (size_t)got] = '\0';
        found = state_in_lines(lines);
        const char *last = strrchr(lines, '\n');
        kept = last ? strlen(last + 1) : 0;
        memmove(lines, last ? last + 1 : lines, kept);
    }
    close(fd);
    return found;
}
