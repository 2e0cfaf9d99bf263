/* Records for `show` to read. The first argument names the case. */
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <wakelog.h>

enum { PORT_DOWN = -2 };
WAKE_ENUM(port_states, PORT_DOWN);

static void count_to(long count)
{
    for (long i = 1; i <= count; i++) {
        if (i % 2)
            WAKE_INFO("odd %ld", i);
        else
            WAKE_DEBUG("even %ld", i);
    }
}

/* Says "ready", then records each line of its input. */
static void echo_input(void)
{
    char line[256];
    count_to(3);
    puts("ready");
    fflush(stdout);
    while (fgets(line, sizeof line, stdin))
        WAKE_INFO("%s", line);
}

static void record_every_type(void)
{
    const char *volatile nothing = NULL;
    WAKE_INFO("%d %llu %lld %hhu %c %p", -1, ~0ULL, (long long)INT64_MIN, (uint8_t)255, 'c',
              (void *)16);
    WAKE_INFO("%f %f %g %f %f %*s %s", 0.1, -0.0, 1e300, NAN, -INFINITY, -3, "a", nothing);
    WAKE_INFO("%s %s", WAKE_NAME(port_states, PORT_DOWN), WAKE_NAME(port_states, 42));
    WAKE_HEX(WAKE_LEVEL_INFO, "mad", "\x01\xff", 2);
    WAKE_INFO("%s", "\"q\\\n-- 9 records lost\r\033[2J\xff\xc2\x9b\xc3\xa9");
}

static jmp_buf escape;

static void leaf(void)
{
    WAKE_SCOPE();
    WAKE_INFO("work");
}

static void forgets_exit(void)
{
    WAKE_ENTER();
}

static void leaves_by_goto(void)
{
    {
        WAKE_SCOPE();
        goto out;
    }
out:
    WAKE_INFO("out");
}

static void jumps(void)
{
    WAKE_SCOPE();
    longjmp(escape, 1);
}

static void recurses(int depth) /* NOLINT(misc-no-recursion) */
{
    WAKE_SCOPE();
    if (depth)
        recurses(depth - 1);
}

static void *other_thread(void *unused)
{
    leaf();
    return unused;
}

static void calls(void)
{
    WAKE_ENTER();
    leaf();
    forgets_exit();
    WAKE_INFO("back");
    leaves_by_goto();
    recurses(1);
    pthread_t thread;
    pthread_create(&thread, NULL, other_thread, NULL);
    pthread_join(thread, NULL);
    if (!setjmp(escape))
        jumps();
    WAKE_EXIT();
}

static void switches_on_midway(void)
{
    WAKE_ENTER();
    wake_control("level trace +r");
    calls();
    WAKE_EXIT();
}

static int forget_exits(int count)
{
    for (int i = 0; i < count; i++)
        forgets_exit();
    return count;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "count") == 0)
        count_to(strtol(argv[2], NULL, 10));
    else if (argc == 2 && strcmp(argv[1], "echo") == 0)
        echo_input();
    else if (argc == 2 && strcmp(argv[1], "types") == 0)
        record_every_type();
    else if (argc == 2 && strcmp(argv[1], "calls") == 0)
        switches_on_midway();
    else if (argc == 2 && strcmp(argv[1], "unpaired") == 0)
        WAKE_INFO("left %d open", forget_exits(3));
    else
        return 2;
    return 0;
}
