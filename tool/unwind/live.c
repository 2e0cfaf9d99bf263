/*
 * A thread of its own does the tracing, and never waits for a tracee. When it ends, the kernel
 * detaches them all, also one that never stopped, and delivers any signal that had been held up.
 */
#include "tool/unwind/live.h"

#include <elf.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "lib/arch/arch.h"
#include "lib/os/clock.h"
#include "tool/base/allocate.h"
#include "tool/unwind/live_process.h"
#include "tool/unwind/mutex.h"
#include "tool/unwind/registers.h"

enum {
    RED_ZONE = 128,
    STACK_COPY_MAX = 1 << 20,
    POLL_US = 50,
    PATIENCE_NS = 2 * 1000 * 1000,     /* for a thread that sleeps where no signal wakes it */
    STOP_WAIT_NS = 1000 * 1000 * 1000, /* for one that only needs a CPU */
};

struct capture {
    struct live_process process;
    struct process_snapshot *snapshot;
    int error;
};

static void copy_stack(struct capture *capture, const struct snapshot_thread *thread)
{
    uint64_t top = thread->registers[stack_register(WAKE_ELF_MACHINE)];
    struct address_range range = live_range_at(&capture->process, top);
    uint64_t start = top - range.start > RED_ZONE ? top - RED_ZONE : range.start;
    uint64_t size = range.end - start < STACK_COPY_MAX ? range.end - start : STACK_COPY_MAX;
    if (range.end)
        live_copy(&capture->process, capture->snapshot, start, size);
}

static bool read_registers(struct snapshot_thread *thread, uint32_t tid)
{
    uint64_t words[64];
    struct iovec saved = {words, sizeof words};
    if (ptrace(PTRACE_GETREGSET, tid, NT_PRSTATUS, &saved) != 0)
        return false;
    registers_read(thread, WAKE_ELF_MACHINE,
                   (struct byte_cursor){.next = saved.iov_base, .left = saved.iov_len});
    thread->lacks_registers = false;
    return true;
}

/* Returns whether it is worth waiting for. */
static bool try_thread(struct capture *capture, size_t index, uint64_t waited_ns)
{
    struct live_thread *live = &capture->process.threads[index];
    struct snapshot_thread *thread = &capture->snapshot->threads[index];
    if (!live->is_awaited || read_registers(thread, live->tid))
        return live->is_awaited = false;
    if (waited_ns > STOP_WAIT_NS ||
        (waited_ns > PATIENCE_NS && !live_thread_can_stop(&capture->process, live->tid))) {
        live_read_sleeper(&capture->process, live->tid, thread);
        live->is_awaited = false;
    }
    return live->is_awaited;
}

static void stop_threads(struct capture *capture)
{
    const struct live_process *process = &capture->process;
    for (size_t i = 0; i < process->thread_count; i++)
        if (process->threads[i].is_awaited)
            ptrace(PTRACE_INTERRUPT, process->threads[i].tid, NULL, NULL);
    uint64_t start = wake_monotonic_ns();
    for (bool waits = true; waits;) {
        uint64_t waited = wake_monotonic_ns() - start;
        waits = false;
        for (size_t i = 0; i < process->thread_count; i++)
            waits |= try_thread(capture, i, waited);
        if (waits)
            usleep(POLL_US);
    }
}

/* Seizing stops nothing. A thread may have ended since it was listed. */
static int seize_threads(struct live_process *process)
{
    int error = ESRCH;
    bool has_any = false;
    for (size_t i = 0; i < process->thread_count; i++) {
        struct live_thread *live = &process->threads[i];
        live->is_awaited = ptrace(PTRACE_SEIZE, live->tid, NULL, NULL) == 0;
        if (!live->is_awaited && errno != ESRCH)
            error = errno;
        has_any |= live->is_awaited;
    }
    return has_any ? 0 : error;
}

static void *trace_process(void *context)
{
    struct capture *capture = context;
    struct process_snapshot *snapshot = capture->snapshot;
    capture->error = seize_threads(&capture->process);
    if (capture->error)
        return NULL;
    stop_threads(capture);
    for (size_t i = 0; i < snapshot->thread_count; i++) {
        uint64_t futex = futex_of(WAKE_ELF_MACHINE, &snapshot->threads[i]);
        if (!snapshot->threads[i].lacks_registers)
            copy_stack(capture, &snapshot->threads[i]);
        if (futex)
            live_copy(&capture->process, snapshot, futex, MUTEX_HEAD_SIZE);
    }
    return NULL;
}

/* Ctrl-Z must not catch the command while the process is stopped. */
static int trace_in_thread(struct capture *capture)
{
    sigset_t stops;
    sigset_t before;
    pthread_t tracer;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTSTP);
    pthread_sigmask(SIG_BLOCK, &stops, &before);
    int error = pthread_create(&tracer, NULL, trace_process, capture);
    if (!error)
        pthread_join(tracer, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error ? error : capture->error;
}

int live_snapshot(struct process_snapshot *snapshot, uint32_t pid)
{
    struct capture capture = {.snapshot = snapshot};
    snapshot->machine = WAKE_ELF_MACHINE;
    int error =
        WAKE_ELF_MACHINE == 0 ? ENOTSUP : live_process_open(&capture.process, snapshot, pid);
    if (!error)
        error = trace_in_thread(&capture);
    snapshot_sort_regions(snapshot);
    live_process_close(&capture.process);
    return error;
}
