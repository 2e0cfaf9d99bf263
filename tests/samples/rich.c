/* Leaves what a real run leaves: threads, a child, a wrap, long records, a limit and a crash. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wakelog.h>

enum { THREADS = 3, STEPS = 1500 };

static void *work(void *number)
{
    WAKE_SCOPE();
    WAKE_WARN("worker %ld starts", (long)number);
    for (int step = 0; step < STEPS; step++)
        WAKE_DEBUG("worker %ld step %d of %s at %.2f", (long)number, step, "many", step / 4.0);
    WAKE_INFO("worker %ld ends", (long)number);
    return NULL;
}

static void run_threads(void)
{
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    for (long i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void run_child(void)
{
    if (fork() == 0) {
        WAKE_INFO("a child");
        exit(0);
    }
    wait(NULL);
}

/* Longer than a chunk, so it is stored in fragments. The last string is cut. */
static void log_long_records(void)
{
    static char text[5000];
    for (size_t i = 0; i < sizeof text - 1; i++)
        text[i] = (char)('a' + i % 26);
    WAKE_DEBUG("long %.3000s %.3000s %s", text, text + 1, text);
    WAKE_HEX(WAKE_LEVEL_INFO, "long dump", text, 600);
    WAKE_DEBUG("odd [%2$s] [%1$*3$d] [%4$ls] [%5$p] [%6$a] [%7$s]", 7, "second", 4, L"wide",
               (void *)0x1234, 0.5, getenv("NO_SUCH_VARIABLE"));
}

static void log_past_a_limit(void)
{
    /* NOLINTNEXTLINE(cert-env33-c): the command is fixed, and needs the shell for $PPID. */
    if (system("wakelog set $PPID 'func log_past_a_limit +r' --limit 3/min >/dev/null") != 0)
        exit(1);
    for (int i = 0; i < 10; i++)
        WAKE_DEBUG("limited %d", i);
}

int main(void)
{
    wake_catch_crashes();
    wake_control("+r");
    run_threads();
    run_child();
    log_long_records();
    log_past_a_limit();
    WAKE_ERROR("about to crash");
    *(volatile int *)16 = 1;
}
