/* Writers of numbered records that die at any moment, and the checks of what they leave. */
#include <limits.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

#include "numbered.h"

enum {
    FLOOD_THREADS = 4,
    POOL_FIELD = 56, /* where the header has the pool's offset */
    TABLES_BYTES = 16384,
    POOL_BYTES = 65536 + 2048, /* with its table of units */
    STATES_MAX = 4000,
};

static struct progress *progress;

static void write_some(long thread, long count)
{
    for (long number = progress->of[thread].completed; count--; number++) {
        write_numbered(thread, number);
        progress->of[thread].completed = number + 1;
    }
}

static void *write_for_ever(void *thread)
{
    write_some((long)thread, LONG_MAX);
    return NULL;
}

static void *write_as_asked(void *thread)
{
    write_some((long)thread, number_argument(0));
    return NULL;
}

/* Dies of the signal after the microseconds given; with no signal it waits to be killed. */
static void flood(void)
{
    progress = map_progress();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    puts(wake_trace_path());
    for (long i = 0; i < FLOOD_THREADS; i++)
        start_thread(write_for_ever, i);
    usleep((unsigned)number_argument(1));
    signal(SIGSEGV, SIG_DFL);
    if (number_argument(0) == SIGABRT)
        abort();
    kill(getpid(), (int)number_argument(0));
    for (;;)
        pause();
}

static void flood_and_exit(void)
{
    progress = map_progress();
    run_threads(write_as_asked, FLOOD_THREADS);
}

static pid_t spawn_writer(const char *scenario, long first, long second, char path[PATH_MAX])
{
    int ends[2];
    char arguments[2][24];
    snprintf(arguments[0], sizeof arguments[0], "%ld", first);
    snprintf(arguments[1], sizeof arguments[1], "%ld", second);
    REQUIRE(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execl("/proc/self/exe", "writer", scenario, arguments[0], arguments[1], NULL);
        _exit(98);
    }
    close(ends[1]);
    ssize_t length = read(ends[0], path, PATH_MAX);
    REQUIRE(length > 1);
    path[length - 1] = '\0';
    close(ends[0]);
    return child;
}

static void kill_often(void)
{
    static const int signals[] = {SIGKILL, SIGSEGV, SIGABRT};
    uint64_t random = 1;
    long wrapped = 0;
    progress = map_progress();
    for (long round = 0; round < number_argument(0); round++) {
        char path[PATH_MAX];
        int signal = signals[round % 3];
        memset((void *)progress, 0, sizeof *progress);
        int status =
            status_of(spawn_writer("flood", signal, (long)(next_random(&random) % 8000), path));
        REQUIRE(WIFSIGNALED(status) && WTERMSIG(status) == signal);
        struct census census = census_of_show(path);
        require_complete(&census, progress);
        wrapped += census.lost > 0;
        unlink(path);
    }
    printf("%ld\n", wrapped);
}

static void be_stepped(void)
{
    progress = map_progress();
    puts(wake_trace_path());
    write_some(0, number_argument(0));
    REQUIRE(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0);
    raise(SIGSTOP);
    write_some(0, number_argument(1));
    _exit(0);
}

/* The C library's retries until no tick interrupts it, which under single steps may be never. */
int clock_gettime(clockid_t clock, struct timespec *now) // NOLINT(readability-inconsistent-*)
{
    return (int)syscall(SYS_clock_gettime, clock, now);
}

/* The parts of a trace that recording changes, and the calls completed while they were so. */
struct state {
    char tables[TABLES_BYTES], pool[POOL_BYTES];
    long least_completed, most_completed;
};

/* Keeps each state that the trace is in between two instructions. Returns how many. */
static long collect_states(pid_t child, const char *trace, size_t pool, struct state *states)
{
    long count = 0;
    while (WIFSTOPPED(status_of(child))) {
        struct state *state = &states[count ? count - 1 : 0];
        if (!count || memcmp(state->tables, trace, TABLES_BYTES) != 0 ||
            memcmp(state->pool, trace + pool, POOL_BYTES) != 0) {
            REQUIRE(count < STATES_MAX);
            state = &states[count++];
            memcpy(state->tables, trace, TABLES_BYTES);
            memcpy(state->pool, trace + pool, POOL_BYTES);
            state->least_completed = progress->of[0].completed;
        }
        state->most_completed = progress->of[0].completed;
        REQUIRE(ptrace(PTRACE_SINGLESTEP, child, NULL, NULL) == 0);
    }
    return count;
}

/* Puts each state back in the dead writer's trace, which is what a death there would have left. */
static void step_through(void)
{
    char path[PATH_MAX];
    struct census census = {0};
    uint64_t pool = 0;
    progress = map_progress();
    pid_t child = spawn_writer("be-stepped", number_argument(0), number_argument(1), path);
    REQUIRE(chmod(path, 0600) == 0);
    int fd = open(path, O_RDWR);
    REQUIRE(fd >= 0 && pread(fd, &pool, sizeof pool, POOL_FIELD) == sizeof pool);
    char *trace = mmap(NULL, pool + POOL_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    struct state *states = calloc(STATES_MAX, sizeof *states);
    REQUIRE(trace != MAP_FAILED && states);
    long count = collect_states(child, trace, pool, states);
    for (const struct state *state = states; state < states + count; state++) {
        memcpy(trace, state->tables, TABLES_BYTES);
        memcpy(trace + pool, state->pool, POOL_BYTES);
        census = census_of_show(path);
        progress->of[0].completed = state->least_completed;
        require_complete(&census, progress);
        progress->of[0].completed = state->most_completed;
        require_complete(&census, progress);
    }
    REQUIRE(census.next[0] == number_argument(0) + number_argument(1));
    printf("%ld %ld\n", count, census.lost);
    free(states);
}

/* Prints what is shown and what is lost in the lines on standard input. */
static void count_input(void)
{
    struct census census = take_census(stdin);
    printf("%ld %ld\n", census.shown, census.lost);
}

int main(int argc, char **argv)
{
    (void)argc;
    return play_scenario((struct scenario[]){{"flood", flood},
                                             {"flood-and-exit", flood_and_exit},
                                             {"kill-often", kill_often},
                                             {"be-stepped", be_stepped},
                                             {"step-through", step_through},
                                             {"count", count_input},
                                             {0}},
                         argv);
}
