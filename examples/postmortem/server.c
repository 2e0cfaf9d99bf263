/* A server with two bugs. `server crash` uses a closed connection, and `server hang` deadlocks. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wakelog.h>

enum { CONNECTIONS = 4, WORKERS = 20 };

struct connection {
    int id;
    size_t *sent;
};

static struct connection *table[CONNECTIONS];
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t stats_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t both_locked;

static void open_connection(int id)
{
    struct connection *connection = table[id] = calloc(1, sizeof *connection);
    if (!connection)
        abort();
    *connection = (struct connection){id, calloc(1, sizeof(size_t))};
    WAKE_DEBUG("connection %d is at %p", id, (void *)connection);
}

static void close_connection(struct connection *connection)
{
    WAKE_DEBUG("closing %p: timed out", (void *)connection);
    free(connection->sent);
    connection->sent = NULL; /* the bug: it stays in the table */
}

static void count_bytes(struct connection *connection, size_t size)
{
    *connection->sent += size;
}

__attribute__((noinline)) static void send_reply(struct connection *connection, size_t size)
{
    count_bytes(connection, size);
    WAKE_DEBUG("sent %zu bytes to connection %d", size, connection->id);
}

static void serve(void)
{
    for (int id = 0; id < CONNECTIONS; id++)
        open_connection(id);
    close_connection(table[3]);
    for (size_t request = 0; request < 1000; request++)
        send_reply(table[request / 300], 100 + request);
}

static void *work(void *unused)
{
    pause();
    return unused;
}

static void *report_stats(void *unused)
{
    pthread_mutex_lock(&stats_lock);
    WAKE_DEBUG("counting the connections");
    pthread_barrier_wait(&both_locked);
    pthread_mutex_lock(&table_lock); /* the bug: expire() takes these in the other order */
    return unused;
}

static void expire(void)
{
    pthread_mutex_lock(&table_lock);
    WAKE_DEBUG("expiring idle connections");
    pthread_barrier_wait(&both_locked);
    pthread_mutex_lock(&stats_lock);
}

int main(int argc, char **argv)
{
    pthread_t thread;
    if (argc > 1 && strcmp(argv[1], "crash") == 0)
        serve();
    pthread_barrier_init(&both_locked, NULL, 2);
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&thread, NULL, work, NULL);
    pthread_create(&thread, NULL, report_stats, NULL);
    expire();
    return 0;
}
