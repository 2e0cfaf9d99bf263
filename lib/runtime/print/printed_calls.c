#include "lib/runtime/print/printed_calls.h"

#include "lib/base/hash.h"
#include "lib/os/memory.h"

enum { PRINTED_CALLS_MAX = 4096 }; /* as for a reader, which then forgets the outer half */

struct printed_call {
    uint64_t function; /* a hash, since a plugin may take its strings away */
    uint64_t ns;
    uint32_t scope_line; /* 0 for WAKE_ENTER */
};

struct wake_printed_calls {
    uint32_t tid; /* a new thread may inherit the state of one that has ended */
    size_t depth;
    struct printed_call calls[PRINTED_CALLS_MAX];
};

static struct printed_call printed_call_of(const struct wake_entry *entry)
{
    const struct wake_site_info *site = entry->site;
    return (struct printed_call){wake_hash_text(wake_hash_text(0, site->func), site->file),
                                 entry->ns, site->kind == WAKE_KIND_SCOPE_ ? site->line : 0};
}

static void enter_printed_call(struct wake_thread *thread, const struct wake_entry *entry)
{
    if (!thread->printed_calls)
        thread->printed_calls = wake_map_pages(sizeof *thread->printed_calls);
    struct wake_printed_calls *open = thread->printed_calls;
    if (!open)
        return;
    size_t depth = open->tid == thread->tid ? open->depth : 0;
    open->tid = thread->tid;
    if (depth == PRINTED_CALLS_MAX) {
        depth /= 2;
        memcpy(open->calls, open->calls + depth, depth * sizeof *open->calls);
    }
    /* Taken before it is filled, in case a signal handler prints markers too. */
    open->depth = depth + 1;
    atomic_signal_fence(memory_order_seq_cst);
    open->calls[depth] = printed_call_of(entry);
}

/* A record from a function that is further out proves that the calls inside it have ended. */
static struct wake_call_time continue_printed_call(struct wake_printed_calls *open,
                                                   const struct wake_entry *entry, bool is_exit)
{
    struct printed_call own = printed_call_of(entry);
    for (size_t depth = open->depth; depth; depth--) {
        struct printed_call call = open->calls[depth - 1];
        if (call.function != own.function || (is_exit && call.scope_line != own.scope_line))
            continue;
        atomic_signal_fence(memory_order_seq_cst);
        open->depth = depth - is_exit;
        return (struct wake_call_time){is_exit, own.ns > call.ns ? own.ns - call.ns : 0};
    }
    if (!is_exit && strcmp(entry->site->func, "main") == 0)
        open->depth = 0;
    return (struct wake_call_time){0};
}

struct wake_call_time wake_time_printed_call(struct wake_thread *thread,
                                             const struct wake_entry *entry)
{
    unsigned kind = entry->site->kind;
    bool ends_scope = kind == WAKE_KIND_SCOPE_ && entry->words;
    struct wake_call_time time = {0};
    if (kind == WAKE_KIND_ENTER_ || (kind == WAKE_KIND_SCOPE_ && !ends_scope))
        enter_printed_call(thread, entry);
    else if (thread->printed_calls && thread->printed_calls->tid == thread->tid)
        time = continue_printed_call(thread->printed_calls, entry,
                                     ends_scope || kind == WAKE_KIND_EXIT_);
    /* A scope that ends out of turn says itself how long it lasted. */
    return ends_scope && entry->payload[0] ? (struct wake_call_time){true, entry->payload[0]}
                                           : time;
}
