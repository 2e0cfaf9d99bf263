#include "tool/commands/show/writer.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tool/base/allocate.h"
#include "tool/base/write_buffer.h"

/* `bytes` and `error` belong to the thread while it is `busy`, and else to the caller. */
struct writer_thread {
    pthread_t id;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool busy, leaving;
    struct wake_buffer bytes;
    int error;
};

static void set_busy(struct writer_thread *thread, bool busy)
{
    pthread_mutex_lock(&thread->lock);
    thread->busy = busy;
    pthread_mutex_unlock(&thread->lock);
    pthread_cond_signal(&thread->changed);
}

static void await_busy(struct writer_thread *thread, bool busy)
{
    pthread_mutex_lock(&thread->lock);
    while (thread->busy != busy)
        pthread_cond_wait(&thread->changed, &thread->lock);
    pthread_mutex_unlock(&thread->lock);
}

static void *run_thread(void *argument)
{
    struct writer_thread *thread = argument;
    for (;;) {
        await_busy(thread, true);
        if (thread->leaving)
            return NULL;
        write_buffer(STDOUT_FILENO, &thread->bytes, &thread->error);
        set_busy(thread, false);
    }
}

/* Not for a device: /dev/null takes no time, and a terminal is slow whatever we do. */
static struct writer_thread *start_thread(void)
{
    struct stat output;
    if (fstat(STDOUT_FILENO, &output) != 0 || S_ISCHR(output.st_mode))
        return NULL;
    struct writer_thread *thread = must_allocate(1, sizeof *thread);
    *thread = (struct writer_thread){.lock = PTHREAD_MUTEX_INITIALIZER,
                                     .changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&thread->id, NULL, run_thread, thread) == 0)
        return thread;
    free(thread);
    return NULL;
}

static void catch_up(struct writer *writer)
{
    if (!writer->thread)
        return;
    await_busy(writer->thread, false);
    if (!writer->error)
        writer->error = writer->thread->error;
}

void writer_send(struct writer *writer, struct wake_buffer *bytes)
{
    if (!writer->chose_thread)
        writer->thread = start_thread();
    writer->chose_thread = true;
    catch_up(writer);
    if (!writer->thread || writer->error) {
        write_buffer(STDOUT_FILENO, bytes, &writer->error);
        return;
    }
    struct wake_buffer emptied = writer->thread->bytes;
    writer->thread->bytes = *bytes;
    *bytes = emptied;
    set_busy(writer->thread, true);
}

void writer_flush(struct writer *writer, struct wake_buffer *bytes)
{
    catch_up(writer);
    write_buffer(STDOUT_FILENO, bytes, &writer->error);
    if (!writer->error && reader_has_left(STDOUT_FILENO))
        writer->error = EPIPE;
}

void writer_free(struct writer *writer)
{
    struct writer_thread *thread = writer->thread;
    if (!thread)
        return;
    thread->leaving = true;
    set_busy(thread, true);
    pthread_join(thread->id, NULL);
    wake_buffer_free(&thread->bytes);
    free(thread);
    writer->thread = NULL;
}
