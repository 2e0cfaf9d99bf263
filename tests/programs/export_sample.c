/* Records what is hard to export: awkward text, wide numbers, and markers that do not all pair. */
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>

#include <wakelog.h>

enum colour { RED, GREEN };
WAKE_ENUM(colour, RED, GREEN);

static void inner(void)
{
    WAKE_SCOPE();
    WAKE_DEBUG("inside");
}

static void never_exits(void)
{
    WAKE_ENTER();
}

static void never_entered(void)
{
    WAKE_EXIT();
}

static void *outer(void *unused)
{
    WAKE_SCOPE();
    inner();
    never_entered();
    never_exits();
    return unused;
}

int main(void)
{
    WAKE_SCOPE();
    const char *volatile nothing = NULL;
    WAKE_INFO("quotes %s", "\"a\" \\ 'b'");
    WAKE_INFO("lines %s",
              "one\n\nPRIORITY=0\n2026-12-25T11:30:42.123456789Z 1/1 error a b.c:1 f: no");
    WAKE_INFO("bytes %s%c", "\xff\xc3(\x1b[0m \xc3\xa9", 0);
    WAKE_WARN("wide %" PRIu64 " %" PRId64 " %" PRId64 " %d", UINT64_MAX, INT64_MIN, INT64_MAX, -7);
    WAKE_ERROR("other %g %g %s %s", 0.1, (double)INFINITY, nothing, WAKE_NAME(colour, GREEN));
    WAKE_HEX(WAKE_LEVEL_INFO, "dump", "\x00\xff", 2);
    for (int i = 0; i < 3; i++)
        WAKE_DEBUG("again");

    pthread_t thread;
    if (pthread_create(&thread, NULL, outer, NULL) != 0 || pthread_join(thread, NULL) != 0)
        return 1;
    return raise(SIGKILL);
}
