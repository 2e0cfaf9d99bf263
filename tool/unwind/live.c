/*
 * A thread of its own does the tracing, and never waits for a tracee. When it ends, the kernel
 * detaches them all, also one that never stopped, and delivers any signal that had been held up.
 *
 * Threads are stopped in batches, so that what each one loses does not grow with their number.
 * Those that wait for a mutex stay stopped until the last batch is done, and only then are their
 * mutexes read. So a cycle among them was there at one moment.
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
#include "tool/unwind/broken_wait.h"
#include "tool/unwind/live_process.h"
#include "tool/unwind/mutex.h"
#include "tool/unwind/registers.h"

enum {
    BATCH_THREADS = 32,
    RED_ZONE = 128,
    STACK_COPY_MAX = 1 << 20,
    POLL_US = 50,
    PATIENCE_NS = 2 * 1000 * 1000,     /* for a thread that sleeps where no signal wakes it */
    STOP_WAIT_NS = 1000 * 1000 * 1000, /* for one that only needs a CPU */
};

struct capture {
    struct live_process process;
    struct process_snapshot *snapshot;
    size_t first, end; /* the batch */
    int error;         /* 0 once any thread has been seized */
};

static void copy_stack(struct capture *capture, const struct snapshot_thread *thread)
{
    uint64_t top = thread->registers[stack_register(capture->process.machine)];
    struct address_range range = live_range_at(&capture->process, top);
    uint64_t start = top - range.start > RED_ZONE ? top - RED_ZONE : range.start;
    uint64_t size = range.end - start < STACK_COPY_MAX ? range.end - start : STACK_COPY_MAX;
    if (range.end)
        live_copy(&capture->process, capture->snapshot, start, size);
}

static bool read_registers(struct snapshot_thread *thread, uint32_t machine, uint32_t tid)
{
    uint64_t words[64];
    struct iovec saved = {words, sizeof words};
    if (ptrace(PTRACE_GETREGSET, tid, NT_PRSTATUS, &saved) != 0)
        return false;
    registers_read(thread, machine,
                   (struct byte_cursor){.next = saved.iov_base, .left = saved.iov_len});
    thread->lacks_registers = false;
    broken_wait_resume(tid, machine, thread);
    return true;
}

/* Returns whether it is worth waiting for. */
static bool try_thread(struct capture *capture, size_t index, uint64_t waited_ns)
{
    struct live_thread *live = &capture->process.threads[index];
    struct snapshot_thread *thread = &capture->snapshot->threads[index];
    if (!live->is_awaited || read_registers(thread, capture->process.machine, live->tid))
        return live->is_awaited = false;
    if (waited_ns > STOP_WAIT_NS ||
        (waited_ns > PATIENCE_NS && !live_thread_can_stop(&capture->process, live->tid))) {
        live_read_sleeper(&capture->process, live->tid, thread);
        live->is_awaited = false;
    }
    return live->is_awaited;
}

/* A thread may have ended since it was listed. */
static void interrupt_thread(struct capture *capture, struct live_thread *live)
{
    live->is_awaited = ptrace(PTRACE_SEIZE, live->tid, NULL, NULL) == 0;
    if (live->is_awaited) {
        capture->error = 0;
        ptrace(PTRACE_INTERRUPT, live->tid, NULL, NULL);
    } else if (capture->error && errno != ESRCH) {
        capture->error = errno;
    }
}

static void stop_batch(struct capture *capture)
{
    for (size_t i = capture->first; i < capture->end; i++)
        interrupt_thread(capture, &capture->process.threads[i]);
    uint64_t start = wake_monotonic_ns();
    for (bool waits = true; waits;) {
        uint64_t waited = wake_monotonic_ns() - start;
        waits = false;
        for (size_t i = capture->first; i < capture->end; i++)
            waits |= try_thread(capture, i, waited);
        if (waits)
            usleep(POLL_US);
    }
}

/* It may have stopped for a signal that came first. That would be lost unless it is passed on. */
static void let_go(uint32_t tid)
{
    siginfo_t why;
    if (ptrace(PTRACE_GETSIGINFO, tid, NULL, &why) != 0)
        return;
    bool is_our_stop = why.si_code == (PTRACE_EVENT_STOP << 8 | why.si_signo);
    ptrace(PTRACE_DETACH, tid, NULL, (uintptr_t)(is_our_stop ? 0 : why.si_signo));
}

static void capture_batch(struct capture *capture)
{
    const struct snapshot_thread *threads = capture->snapshot->threads;
    bool is_last = capture->end == capture->snapshot->thread_count;
    stop_batch(capture);
    for (size_t i = capture->first; i < capture->end; i++)
        if (!threads[i].lacks_registers)
            copy_stack(capture, &threads[i]);
    for (size_t i = capture->first; i < capture->end && !is_last; i++)
        if (!mutex_may_be_awaited(capture->process.machine, &threads[i]))
            let_go(capture->process.threads[i].tid);
}

static bool read_process(const void *process, uint64_t address, void *to, size_t size)
{
    return live_read(process, address, to, size) == size;
}

static void *trace_process(void *context)
{
    struct capture *capture = context;
    struct snapshot_thread *threads = capture->snapshot->threads;
    size_t count = capture->snapshot->thread_count;
    for (; capture->end < count; capture->first = capture->end) {
        capture->end += count - capture->end < BATCH_THREADS ? count - capture->end : BATCH_THREADS;
        capture_batch(capture);
    }
    struct memory_reader memory = {read_process, &capture->process};
    for (size_t i = 0; i < count; i++)
        threads[i].awaited = mutex_awaited_by(capture->process.machine, &threads[i], memory);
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
    struct capture capture = {.snapshot = snapshot, .error = ESRCH};
    snapshot->is_live = true;
    snapshot->machine = WAKE_ELF_MACHINE;
    int error =
        WAKE_ELF_MACHINE == 0 ? ENOTSUP : live_process_open(&capture.process, snapshot, pid);
    if (!error)
        error = trace_in_thread(&capture);
    snapshot_sort_regions(snapshot);
    live_process_close(&capture.process);
    return error;
}
