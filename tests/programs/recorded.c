/*
 * What `wakelog record` is tried on. It does as its arguments say, one after the other:
 *
 *   flood THREADS COUNT   each thread logs "THREAD NUMBER", from 0 to COUNT - 1
 *   endless FILE          as one such thread, until FILE exists; then prints how many
 *   mixed COUNT           messages like those of a server
 *   say TEXT              one record
 *   mark FILE, wait FILE  creates a file, or waits for it
 *   daemon                the parent exits, and a child goes on
 *   child                 a child goes on, and the parent exits when that has ended
 *   run COMMAND           through the shell
 *   exec WORD...          becomes that program
 *   raise SIGNAL, exit STATUS
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wakelog.h>

enum { THREADS_MAX = 64, USERS = 200, GIVE_UP_AFTER = 60000000 };
enum { STATE_IDLE, STATE_BUSY, STATE_CLOSED };
WAKE_ENUM(state, STATE_IDLE, STATE_BUSY, STATE_CLOSED);

static long records_each;

static void *flood_one(void *thread)
{
    for (long i = 0; i < records_each; i++)
        WAKE_DEBUG("%ld %ld", (long)thread, i);
    return NULL;
}

static void flood(long count, long each)
{
    pthread_t threads[THREADS_MAX];
    records_each = each;
    for (long i = 0; i < count; i++)
        if (i == THREADS_MAX || pthread_create(&threads[i], NULL, flood_one, (void *)i) != 0)
            abort();
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void flood_until(const char *file)
{
    long count = 0;
    do {
        for (int i = 0; i < 1000; i++)
            WAKE_DEBUG("0 %ld", count++);
        usleep(1000);
    } while (access(file, F_OK) != 0 && count < GIVE_UP_AFTER);
    printf("%ld\n", count);
    fflush(stdout);
}

static unsigned long draw(unsigned long limit)
{
    static unsigned long state = 1;
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    return (state >> 33) % limit;
}

static void serve(unsigned long request)
{
    static const char *const verbs[] = {"GET", "GET", "PUT", "DELETE"};
    static char users[USERS][24];
    char *user = users[draw(USERS)];
    unsigned long bytes = draw(1UL << (6 + draw(10)));
    if (!*user)
        snprintf(user, sizeof *users, "user%lu@example.org", draw(100000));

    WAKE_SCOPE();
    WAKE_DEBUG("connection %p: request %lu, %s", (void *)user, request, verbs[draw(4)]);
    WAKE_DEBUG("request %lu is from %s", request, user);
    WAKE_DEBUG("connection %p is now %s", (void *)user, WAKE_NAME(state, STATE_BUSY));
    if (draw(4))
        WAKE_DEBUG("cache hit in shard %d", (int)draw(16));
    else
        WAKE_INFO("cache miss; reading %lu bytes at %#lx", bytes, draw(1 << 16) * 4096);
    errno = EAGAIN;
    if (!draw(20))
        WAKE_INFO("request %lu: %m; retry in %.2f s, %*d", request, (double)draw(50) / 8, 4, -1);
    WAKE_HEX(WAKE_LEVEL_DEBUG, "user", user, 5);
    WAKE_DEBUG("request %lu: sent %lu bytes, status %d", request, bytes, draw(30) ? 200 : 404);
    WAKE_DEBUG("connection %p is now %s", (void *)user, WAKE_NAME(state, draw(8) ? 0 : 2));
}

/* Returns how many words it used. */
static int obey(char **words)
{
    const char *verb = words[0];
    if (strcmp(verb, "daemon") == 0)
        return daemon(1, 1) == 0;
    if (strcmp(verb, "child") == 0) {
        if (fork() != 0)
            exit(wait(NULL) < 0);
        return 1;
    }
    if (!words[1])
        return 0;
    long number = strtol(words[1], NULL, 10);
    if (strcmp(verb, "flood") == 0 && words[2]) {
        flood(number, strtol(words[2], NULL, 10));
        return 3;
    }
    if (strcmp(verb, "endless") == 0)
        flood_until(words[1]);
    else if (strcmp(verb, "mixed") == 0)
        for (long i = 0; i < number; i++)
            serve((unsigned long)i);
    else if (strcmp(verb, "say") == 0)
        WAKE_INFO("%s", words[1]);
    else if (strcmp(verb, "mark") == 0)
        close(creat(words[1], 0600));
    else if (strcmp(verb, "wait") == 0)
        for (int tries = 0; access(words[1], F_OK) != 0 && tries < 30000; tries++)
            usleep(2000);
    else if (strcmp(verb, "run") == 0)
        return system(words[1]) == 0 ? 2 : 0; /* NOLINT(cert-env33-c): the test wrote it */
    else if (strcmp(verb, "exec") == 0)
        return execvp(words[1], words + 1) == 0;
    else if (strcmp(verb, "raise") == 0)
        raise((int)number);
    else
        exit(strcmp(verb, "exit") == 0 ? (int)number : 99);
    return 2;
}

int main(int argc, char **argv)
{
    for (int at = 1, used; at < argc; at += used)
        if (!(used = obey(argv + at)))
            return 99;
    return 0;
}
