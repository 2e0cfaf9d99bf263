/* What the pool keeps among many threads, many sites, and floods. */
#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <time.h>
#include <ucontext.h>
#include <wakelog.h>

#include "scenario.h"

enum { FLOOD = 1200000, FIBERS = 40, FIBER_STACK = 1 << 17, LONG_TEXT = 240 };

static pthread_barrier_t barrier;
static char text[3000];
static atomic_long skipped_seconds;
static long clock_step_ns = 1;

/* Lets ten minutes pass at once, or makes the clock coarse. */
int clock_gettime(clockid_t clock, struct timespec *now) // NOLINT(readability-inconsistent-*)
{
    static int (*real)(clockid_t, struct timespec *);
    if (!real)
        *(void **)&real = dlsym(RTLD_NEXT, "clock_gettime");
    int result = real(clock, now);
    now->tv_sec += skipped_seconds;
    now->tv_nsec -= now->tv_nsec % clock_step_ns;
    return result;
}

static const char *padding(size_t length)
{
    if (!*text)
        memset(text, 'x', sizeof text - 1);
    return text + sizeof text - 1 - length;
}

static void flood(long count)
{
    for (long i = 0; i < count; i++)
        WAKE_DEBUG("flood %ld", i);
}

static void *speak_and_stay(void *number)
{
    for (long i = 0; i < number_argument(1); i++)
        WAKE_DEBUG("burst %ld %ld", (long)number, i);
    if (number_argument(2))
        WAKE_WARN("warning %ld %s", (long)number, padding(LONG_TEXT));
    WAKE_INFO("last %ld %s", (long)number, padding(LONG_TEXT));
    pthread_barrier_wait(&barrier);
    pause();
    return NULL;
}

static void *fail(void *number)
{
    WAKE_ERROR("error %ld %s", (long)number, padding(number ? 10 : 2900));
    return NULL;
}

/* Arguments: the threads, the records of each one's burst, whether each warns. */
static void many_threads(void)
{
    long count = number_argument(0);
    padding(0);
    pthread_barrier_init(&barrier, NULL, (unsigned)count + 1);
    for (long i = 0; i < count; i++)
        start_thread(speak_and_stay, i);
    pthread_barrier_wait(&barrier);
    flood(FLOOD);
    run_threads(fail, 4);
    raise(SIGKILL);
}

__attribute__((format(printf, 2, 0))) static void log_list(int level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(level, "made", format, arguments);
    va_end(arguments);
}

static void log_at_site(const char *word, int site, long number, size_t length)
{
    char format[64];
    snprintf(format, sizeof format, "%s %d %%ld %%s", word, site);
    log_list(WAKE_LEVEL_INFO, format, number, padding(length));
}

/* Argument: the records of each site. Floods of chatter, of warnings and of new sites follow. */
static void rare_sites(void)
{
    for (int site = 0; site < 1000; site++) {
        for (long i = 0; i < number_argument(0); i++)
            log_at_site("rare", site, i, LONG_TEXT);
        flood(500);
    }
    for (long i = 0; i < 200000; i++) {
        WAKE_WARN("warning %ld", i);
        log_at_site("busy", (int)(i % 200), i, 100);
    }
    flood(FLOOD);
}

static void *speak_at_site(void *number)
{
    log_at_site("rare", (int)((long)number % 1000), (long)number / 1000, LONG_TEXT);
    return NULL;
}

/* No two of the sites' records share a chunk. Argument: 0 for warnings, 1 for a thread each. */
static void scattered_sites(void)
{
    char format[64];
    for (long i = 0; i < 4000; i++) {
        snprintf(format, sizeof format, "rare %ld %%ld %%s", i % 1000);
        if (number_argument(0))
            pthread_join(start_thread(speak_at_site, i), NULL);
        else
            log_list(WAKE_LEVEL_WARN, format, i / 1000, padding(LONG_TEXT));
        for (long j = 0; j < 70; j++)
            WAKE_WARN("warning %ld", j);
    }
    flood(FLOOD);
}

/* Each step is a burst of that many records through one site, after a pause and a flood. */
static void bursts(void)
{
    for (long step = 0; scenario_arguments[step]; step++) {
        for (int second = 0; second < 20; second++) {
            flood(10);
            skipped_seconds++;
        }
        for (long i = 0; i < number_argument((int)step); i++)
            WAKE_INFO("burst %ld %ld", step, i);
    }
    flood(FLOOD);
}

/* The sites are hot at first, as at a busy start. */
static void ten_minutes(void)
{
    for (long i = 0; i < 50 * 100; i++)
        log_at_site("tick", (int)(i % 50), -1, 20);
    for (long second = -30; second < 600; second++) {
        for (int site = 0; site < 50; site++) {
            log_at_site("tick", site, second, 20);
            flood(50);
        }
        skipped_seconds++;
    }
    for (long i = 0; i < 300 * 300; i++)
        log_at_site("wide", (int)(i % 300), i, LONG_TEXT);
    flood(FLOOD);
}

static void *speak_briefly(void *number)
{
    for (int i = 0; i < 3; i++)
        WAKE_DEBUG("brief %ld", (long)number);
    return NULL;
}

static void threads_come_and_go(void)
{
    for (long i = 0; i < 1000; i++)
        pthread_join(start_thread(speak_briefly, i), NULL);
    flood(100000);
    for (long i = 0; i < 10; i++)
        pthread_join(start_thread(speak_briefly, -1), NULL);
}

/* Numbers through all of a thread's lanes. Arguments: how many, and the clock's step. */
static void all_lanes(void)
{
    clock_step_ns = number_argument(1);
    for (long i = 0, count = number_argument(0); i < count; i++) {
        if (i % 97 == 0)
            WAKE_WARN("%ld", i);
        else if (i % 9001 == 1)
            WAKE_INFO("%ld", i);
        else if (i % 1009 == 2)
            WAKE_INFO("%ld", i);
        else
            WAKE_DEBUG("%ld", i);
    }
}

static int do_job(void *number)
{
    WAKE_DEBUG("job %ld", (long)number);
    WAKE_WARN("warning of job %ld", (long)number);
    if ((long)number % 3 == 1)
        execl("/bin/true", "true", NULL);
    if ((long)number % 3 == 2)
        __builtin_trap();
    _exit(0);
}

/* Far more than the trace has writers, each in a pid namespace of its own. */
static void sandboxed_jobs(void)
{
    static char stack[1 << 17];
    for (long i = 0; i < 400; i++)
        status_of(clone(do_job, stack + sizeof stack, CLONE_NEWPID | SIGCHLD, (void *)i));
}

static ucontext_t fibers[FIBERS], first_context;
static volatile long switches, completed[FIBERS];

static void run_fiber(int fiber)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_UNBLOCK, &all, NULL);
    for (long i = 0; switches < 1500; completed[fiber] = ++i)
        WAKE_DEBUG("fiber %d %ld %s", fiber, i, padding(i % 50 ? 0 : 2900));
    sigprocmask(SIG_BLOCK, &all, NULL);
    long sum = 0;
    for (int i = 0; i < FIBERS; i++)
        sum += completed[i];
    printf("%ld\n", sum);
    _exit(0);
}

static void switch_fiber(int signal)
{
    (void)signal;
    long from = switches++;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): as a preempting scheduler does */
    swapcontext(&fibers[from % FIBERS], &fibers[(from + 1) % FIBERS]);
}

/* Their stacks lie on the thread's own, as small schedulers have them. Prints the calls made. */
static void preempted_fibers(void)
{
    char stacks[FIBERS][FIBER_STACK];
    WAKE_INFO("fiber 0 -1 %s", padding(0));
    for (int i = 0; i < FIBERS; i++) {
        getcontext(&fibers[i]);
        /* swapcontext sets the mask first, so a signal could come while it is on the old stack. */
        sigaddset(&fibers[i].uc_sigmask, SIGALRM);
        fibers[i].uc_stack = (stack_t){stacks[i], 0, FIBER_STACK};
        makecontext(&fibers[i], (void (*)(void))run_fiber, 1, i);
    }
    signal(SIGALRM, switch_fiber);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 50000}}, NULL);
    swapcontext(&first_context, &fibers[0]);
}

/* Floods with as many records as each line of its input asks for, and answers. */
static void flood_as_told(void)
{
    long number = 0;
    for (char line[32]; fgets(line, sizeof line, stdin); puts("done")) {
        for (long end = number + strtol(line, NULL, 10); number < end; number++)
            WAKE_DEBUG("%ld", number);
    }
    if (scenario_arguments[0])
        abort();
}

/* Runs a command that fills the file system before any record, and one that empties it. */
static void on_a_full_disk(void)
{
    REQUIRE(system(scenario_arguments[3]) >= 0); // NOLINT(cert-env33-c)
    padding(0);
    pthread_barrier_init(&barrier, NULL, (unsigned)number_argument(0) + 1);
    for (long i = 0; i < number_argument(0); i++)
        start_thread(speak_and_stay, i);
    pthread_barrier_wait(&barrier);
    flood(10000);
    run_threads(fail, 4);
    REQUIRE(system(scenario_arguments[4]) == 0); // NOLINT(cert-env33-c)
    usleep(200000);
    for (long i = 0; i < 50000; i++)
        WAKE_DEBUG("later %ld", i);
}

int main(int argc, char **argv)
{
    (void)argc;
    return play_scenario((struct scenario[]){{"threads", many_threads},
                                             {"rare-sites", rare_sites},
                                             {"scattered-sites", scattered_sites},
                                             {"bursts", bursts},
                                             {"all-lanes", all_lanes},
                                             {"come-and-go", threads_come_and_go},
                                             {"ten-minutes", ten_minutes},
                                             {"sandboxed-jobs", sandboxed_jobs},
                                             {"fibers", preempted_fibers},
                                             {"as-told", flood_as_told},
                                             {"full-disk", on_a_full_disk},
                                             {0}},
                         argv);
}
