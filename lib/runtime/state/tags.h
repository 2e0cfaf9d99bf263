/*
 * A thread's name and tags, kept as the payload of their record: see lib/format/tags.h. Only the
 * thread itself, and its signal handlers, use them.
 */
#ifndef WAKE_RUNTIME_STATE_TAGS_H
#define WAKE_RUNTIME_STATE_TAGS_H

#include "lib/runtime/state/thread.h"

static inline struct wake_tags wake_thread_tags(const struct wake_thread *thread)
{
    const struct wake_tag_store *store = thread->tags;
    if (store && !store->is_changing)
        return (struct wake_tags){store->words, store->word_count};
    return (struct wake_tags){thread->name, *thread->name ? wake_tag_words(*thread->name) : 0};
}

/* False if this is a signal handler that has interrupted a change. */
static inline bool wake_tags_begin_change(struct wake_tag_store *store)
{
    if (store->is_changing)
        return false;
    store->is_changing = true;
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

static inline void wake_tags_end_change(struct wake_thread *thread)
{
    atomic_signal_fence(memory_order_seq_cst);
    thread->tags->is_changing = false;
    atomic_signal_fence(memory_order_seq_cst);
    thread->tags_serial++;
    thread->gate.met = thread->gate.failed = 0;
}

/* Learns the thread's name, unless its first record has settled that. */
void wake_thread_read_name(struct wake_thread *thread);

static inline void wake_thread_settle_name(struct wake_thread *thread)
{
    if (thread->name_is_settled)
        return;
    wake_thread_read_name(thread);
    thread->name_is_settled = true;
}

/* Gives the thread its store. False if there is no memory. Keeps errno. */
bool wake_thread_make_tags(struct wake_thread *thread);

#endif
