/* Takes the steps that its arguments name, in order. Any other word is printed as a warning. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <wakelog.h>

enum { DESCRIPTORS = 256, THREADS = 4 };

static void require(int condition, const char *what)
{
    if (!condition) {
        printf("failed: %s\n", what);
        exit(1);
    }
}

static void run_shell(const char *command)
{
    require(system(command) == 0, command); /* NOLINT(cert-env33-c): the test wrote it */
}

static void change_folder(const char *path)
{
    require(chdir(path) == 0, "chdir");
}

static void apply_rules(const char *rules)
{
    printf("%d\n", wake_control(rules) >= 0);
}

/* Every descriptor that the library may have had now belongs to this file. */
static void reuse_descriptors(const char *path)
{
    for (int fd = 3; fd < DESCRIPTORS; fd++)
        close(fd);
    int data = open(path, O_RDWR | O_CREAT, 0600);
    for (int fd = data + 1; fd < DESCRIPTORS; fd++)
        require(dup2(data, fd) == fd, "dup2");
}

static void close_standard_descriptors(const char *path)
{
    for (int fd = 0; fd < DESCRIPTORS; fd++)
        close(fd);
    WAKE_WARN("without descriptors");
    require(open(path, O_RDWR | O_CREAT, 0600) == 0 && dup(0) == 1 && dup(0) == 2, "0, 1 and 2");
}

static void break_pipe(const char *number)
{
    int ends[2];
    signal(SIGPIPE, SIG_DFL);
    require(pipe(ends) == 0 && dup2(ends[1], (int)strtol(number, NULL, 10)) >= 0, "pipe");
    close(ends[0]);
}

/* A SIGPIPE is pending after a failed line only if it was before. */
static void check_blocked_signal(const char *raise_first)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    sigprocmask(SIG_BLOCK, &set, NULL);
    if (*raise_first == '1')
        raise(SIGPIPE);
    WAKE_WARN("with SIGPIPE blocked");
    sigpending(&set);
    require(sigismember(&set, SIGPIPE) == (*raise_first == '1'), "pending signal");
}

static void *flood(void *count)
{
    for (long i = 0, end = strtol(count, NULL, 10); i < end; i++)
        WAKE_WARN("line %ld of a flood", i);
    return NULL;
}

static void with_flooding_threads(const char *count, void (*meanwhile)(void))
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, flood, (void *)count);
    if (meanwhile)
        meanwhile();
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void flood_in_threads(const char *count)
{
    with_flooding_threads(count, NULL);
}

static void rotate_often(void)
{
    for (int i = 0; i < 50; i++) {
        char name[32];
        snprintf(name, sizeof name, "log.%d", i);
        rename("log", name);
        usleep(500);
    }
}

static void flood_while_rotating(const char *count)
{
    with_flooding_threads(count, rotate_often);
}

static void *print_while_cancelled(void *text)
{
    pthread_cancel(pthread_self());
    WAKE_WARN("%s", (char *)text);
    return text;
}

static void cancel_thread(const char *text)
{
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, print_while_cancelled, (void *)text);
    pthread_join(thread, &result);
    require(result == text, "printing is no cancellation point");
}

static void echoing_sink(void *context, int level, const char *line, size_t length)
{
    WAKE_ERROR("from the sink");
    printf("%s %d %.*s", (char *)context, level, (int)length, line);
}

static void set_sink(const char *name)
{
    wake_set_sink(*name ? echoing_sink : NULL, (void *)name);
}

static atomic_long sunk[2];

static void count_in(void *context, atomic_long *own)
{
    require(context == own, "a sink gets its own context");
    atomic_fetch_add(own, 1);
}

static void first_sink(void *context, int level, const char *line, size_t length)
{
    (void)level, (void)line, (void)length;
    count_in(context, &sunk[0]);
}

static void second_sink(void *context, int level, const char *line, size_t length)
{
    (void)level, (void)line, (void)length;
    count_in(context, &sunk[1]);
}

static void swap_sinks(void)
{
    for (int i = 0; i < 200000; i++)
        wake_set_sink(i % 2 ? first_sink : second_sink, &sunk[i % 2 ? 0 : 1]);
}

static void flood_while_swapping(const char *count)
{
    wake_set_sink(first_sink, &sunk[0]);
    with_flooding_threads(count, swap_sinks);
    printf("%ld\n", sunk[0] + sunk[1]);
}

static void set_output(const char *list)
{
    printf("%d\n", wake_set_output(list));
}

static void set_format(const char *format)
{
    printf("%d\n", wake_set_format(format));
}

static void print_each_level(const char *text)
{
    WAKE_ERROR("%s1", text);
    WAKE_WARN("%s2", text);
    WAKE_INFO("%s3", text);
    WAKE_DEBUG("%s4", text);
}

static void print_each_type(const char *text)
{
    WAKE_ENTER();
    WAKE_WARN("%d %llu %g %g %s %p %*d", -1, ~0ULL, 0.1, 1e300 / 3, text, NULL, 4, 2);
    WAKE_HEX(WAKE_LEVEL_WARN, "bytes", text, strlen(text));
}

static void print_in_handler(int number)
{
    WAKE_WARN("signal %d", number); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it is safe */
}

static void print_after_chroot(const char *folder)
{
    require(chroot(folder) == 0, "chroot");
    signal(SIGUSR1, print_in_handler);
    raise(SIGUSR1);
}

static void take_descriptor(const char *number)
{
    int fd = (int)strtol(number, NULL, 10);
    close(fd);
    require(open("data", O_RDWR | O_CREAT | O_CLOEXEC, 0600) == fd, "a free number");
}

static void limit_file_size(const char *bytes)
{
    rlim_t size = strtoul(bytes, NULL, 10);
    require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){size, size}) == 0, "setrlimit");
}

static void *print_long_lines(void *letter)
{
    char text[4001] = "";
    memset(text, *(char *)letter, sizeof text - 1);
    for (int i = 0; i < 100; i++)
        WAKE_WARN("%s%s%s", text, text, text);
    return NULL;
}

static void print_long_lines_in_threads(const char *letters)
{
    pthread_t other;
    pthread_create(&other, NULL, print_long_lines, (void *)letters);
    print_long_lines((void *)(letters + 1));
    pthread_join(other, NULL);
}

static void swap_outputs(void)
{
    for (int i = 0; i < 500; i++)
        require(wake_set_output(i % 2 ? "a@warn" : "b@warn") == 0 &&
                    wake_set_format(i % 2 ? "{msg}" : "{level} {msg}") == 0,
                "a change");
}

static void flood_while_moving(const char *count)
{
    with_flooding_threads(count, swap_outputs);
}

static void take_step(const char *word)
{
    static const struct {
        const char *prefix;
        void (*take)(const char *value);
    } steps[] = {
        {"sh=", run_shell},
        {"cd=", change_folder},
        {"rules=", apply_rules},
        {"reuse=", reuse_descriptors},
        {"daemon=", close_standard_descriptors},
        {"break=", break_pipe},
        {"blocked=", check_blocked_signal},
        {"flood=", flood_in_threads},
        {"rotate=", flood_while_rotating},
        {"cancel=", cancel_thread},
        {"sink=", set_sink},
        {"output=", set_output},
        {"format=", set_format},
        {"levels=", print_each_level},
        {"types=", print_each_type},
        {"chroot=", print_after_chroot},
        {"take=", take_descriptor},
        {"fsize=", limit_file_size},
        {"long=", print_long_lines_in_threads},
        {"move=", flood_while_moving},
        {"swap=", flood_while_swapping},
    };
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        if (strncmp(word, steps[i].prefix, strlen(steps[i].prefix)) == 0) {
            steps[i].take(word + strlen(steps[i].prefix));
            return;
        }
    }
    WAKE_WARN("%s", word);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    return 0;
}
