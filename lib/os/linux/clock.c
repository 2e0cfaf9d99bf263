#include "lib/os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/arch/arch.h"
#include "lib/os/sandbox.h"

/* Far more than two readings of the clocks differ by. */
#define CLOCK_JUMP_NS WAKE_NS_PER_MS

struct wake_clock_offsets wake_clock_offsets;

/* The text is terminated, and empty if the file cannot be read. */
static void read_clock_file(const char *path, char *text, size_t size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (fd >= 0)
        close(fd);
}

/*
 * The kernel has checked that the counter is steady and agrees between processors, if it uses it.
 */
bool wake_system_trusts_cycles(void)
{
    char source[32];
    read_clock_file("/sys/devices/system/clocksource/clocksource0/current_clocksource", source,
                    sizeof source);
    return WAKE_HAS_CYCLES && strcmp(source, WAKE_CYCLES_SOURCE "\n") == 0;
}

void wake_boot_id(uint8_t id[WAKE_BOOT_ID_SIZE])
{
    static const char digits[] = "0123456789abcdef";
    char text[40];
    read_clock_file("/proc/sys/kernel/random/boot_id", text, sizeof text);
    size_t count = 0;
    for (const char *at = text; *at && count / 2 < WAKE_BOOT_ID_SIZE; at++) {
        const char *digit = strchr(digits, *at);
        if (!digit)
            continue;
        id[count / 2] = (uint8_t)(id[count / 2] << 4 | (digit - digits));
        count++;
    }
}

/* From a line such as "boottime  86400  0". */
static uint64_t offset_of_clock(const char *text, const char *clock)
{
    const char *line = strstr(text, clock);
    if (!line)
        return 0;
    char *rest = NULL;
    uint64_t seconds = (uint64_t)strtoll(line + strlen(clock), &rest, 10);
    return seconds * WAKE_NS_PER_S + (uint64_t)strtoll(rest, NULL, 10);
}

/* The kernel tells only of the namespace for a process's children, which may not be its own. */
static bool children_share_clocks(void)
{
    char own[32] = "", theirs[32] = "";
    return readlink("/proc/self/ns/time", own, sizeof own - 1) < 0 ||
           readlink("/proc/self/ns/time_for_children", theirs, sizeof theirs - 1) < 0 ||
           strcmp(own, theirs) == 0;
}

static bool read_clock_offsets(void)
{
    char text[128];
    int error = errno;
    read_clock_file("/proc/self/timens_offsets", text, sizeof text);
    struct wake_clock_offsets found = {offset_of_clock(text, "monotonic"),
                                       offset_of_clock(text, "boottime")};
    if ((found.monotonic_ns || found.boot_ns) && children_share_clocks())
        wake_clock_offsets = found;
    errno = error;
    return *text;
}

/* The wall clock is the same in every namespace, so the others are measured against it. */
static struct wake_clock_offsets measure_clock_leads(void)
{
    struct wake_clock_offsets leads = {0, 0};
    for (int attempt = 0; attempt < 8; attempt++) {
        uint64_t wall_ns = wake_wall_ns();
        leads =
            (struct wake_clock_offsets){wake_monotonic_ns() - wall_ns, wake_boot_ns() - wall_ns};
        if (wake_wall_ns() - wall_ns < CLOCK_JUMP_NS / 8)
            break;
    }
    return leads;
}

static struct wake_clock_offsets leads_before_fork;

static void note_clocks_before_fork(void)
{
    leads_before_fork = measure_clock_leads();
}

static bool is_clock_jump(uint64_t change_ns)
{
    return change_ns + CLOCK_JUMP_NS > 2 * CLOCK_JUMP_NS;
}

/* A file is opened only if the clocks have jumped, since a sandbox may kill for that. */
static void align_clocks_after_fork(void)
{
    struct wake_clock_offsets leads = measure_clock_leads(), before = wake_clock_offsets;
    uint64_t monotonic_ns = leads.monotonic_ns - leads_before_fork.monotonic_ns;
    uint64_t boot_ns = leads.boot_ns - leads_before_fork.boot_ns;
    if (!is_clock_jump(monotonic_ns) && !is_clock_jump(boot_ns))
        return;
    wake_clock_offsets = (struct wake_clock_offsets){0, 0};
    if (wake_may_be_in_sandbox() || !read_clock_offsets())
        wake_clock_offsets = (struct wake_clock_offsets){before.monotonic_ns + monotonic_ns,
                                                         before.boot_ns + boot_ns};
}

void wake_clocks_align(void)
{
    read_clock_offsets();
    pthread_atfork(note_clocks_before_fork, NULL, align_clocks_after_fork);
}
