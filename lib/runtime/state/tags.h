/*
 * A thread's name and tags, kept as the payload of their record: see lib/format/tags.h. Only the
 * thread itself, and its signal handlers, use them.
 */
#ifndef WAKE_RUNTIME_STATE_TAGS_H
#define WAKE_RUNTIME_STATE_TAGS_H

#include "lib/runtime/state/thread.h"

/* Made at a thread's first tag. Unlike the thread's own state, it outlives a fork. */
struct wake_tag_store {
    struct wake_tag_store *next;
    const struct wake_thread *owner;
    uint32_t name_words, word_count, tag_count;
    bool is_changing; /* a signal handler then sees no tags, and can set none */
    uint64_t words[WAKE_TAGS_WORDS_MAX];
};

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

/* These two need the lock. The first is for a thread that has come through a fork. */
void wake_thread_recover_tags(const struct wake_runtime *runtime, struct wake_thread *thread);
/* For the state of an ended thread, before another takes it. */
void wake_thread_clear_tags(struct wake_thread *thread);

#endif
