/* Makes the same calls on every run, for tests/cli/conditions.bats. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wakelog.h>

enum { DOWN, ARMED, ACTIVE };
enum { READ = 1, WRITE = 2 };
WAKE_ENUM(state, DOWN, ARMED, ACTIVE);
WAKE_FLAGS(access, READ, WRITE);

static int evaluated;

static int counted(int value)
{
    evaluated++;
    return value;
}

static void forward(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(WAKE_LEVEL_TRACE, "forwarded", format, arguments);
    va_end(arguments);
}

static void retry(int i)
{
    static const char *const queues[] = {"bulk mail", "bulk", "fast", "7", NULL};
    const char *volatile queue = queues[i % 5];
    WAKE_TRACE("retry %d after %u on %s", counted(i - 3), (unsigned)i * 50, queue);
    WAKE_TRACE("port is %s, may %s", WAKE_NAME(state, i % 3), WAKE_NAME(access, i % 4));
    WAKE_TRACE("load %*f, all %llu", 3, i == 9 ? NAN : i / 10.0, ~0ULL - (unsigned)i);
    WAKE_TRACE("no arguments");
    forward("forwarded %d", i);
}

static void *serve(void *name)
{
    pthread_setname_np(pthread_self(), name);
    for (int i = 0; i < 2; i++) {
        WAKE_TAG("conn", i);
        WAKE_TAG("queue", i ? "bulk mail" : "fast");
        WAKE_TRACE("served %d by %s", counted(i), (char *)name);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    static char *const names[] = {"db-1", "web"};
    for (int i = 1; i < argc; i++)
        if (wake_control(argv[i]) < 0)
            return 1;
    for (int i = 0; i < 12; i++) {
        if (i % 4)
            wake_tag("conn", i % 3);
        else
            wake_untag("conn");
        retry(i);
    }
    for (int i = 0; i < 2 && getenv("THREADS"); i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, serve, names[i]);
        pthread_join(thread, NULL);
    }
    printf("%d\n", evaluated);
    return 0;
}
