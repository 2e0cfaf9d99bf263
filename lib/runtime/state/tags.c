#include "lib/runtime/state/tags.h"

#include "lib/os/thread_name.h"
#include "lib/runtime/state/arena.h"
#include "lib/runtime/state/lock.h"

_Static_assert((int)WAKE_OS_THREAD_NAME_SIZE == (int)WAKE_THREAD_NAME_MAX, "one holds the other");

static void put_name_in_store(struct wake_tag_store *store, const uint64_t *name)
{
    uint32_t words = *name ? (uint32_t)wake_tag_words(*name) : 0;
    uint32_t tag_words = store->word_count - store->name_words;
    memmove(store->words + words, store->words + store->name_words, tag_words * sizeof *name);
    memcpy(store->words, name, words * sizeof *name);
    store->name_words = words;
    store->word_count = words + tag_words;
}

void wake_thread_read_name(struct wake_thread *thread)
{
    const struct wake_runtime *runtime = wake_the_runtime;
    char name[WAKE_THREAD_NAME_MAX] = "";
    if (thread->name_is_settled)
        return;
    if (runtime->can_name_threads)
        wake_own_thread_name(name);
    if (!*name)
        memcpy(name, runtime->name_at_start, sizeof name);
    size_t length = strnlen(name, sizeof name - 1);
    uint64_t item[sizeof thread->name / sizeof *thread->name] = {
        wake_tag_head(WAKE_TAG_IS_NAME, 0, length + 1)};
    memcpy(item + 1, name, length);
    if (memcmp(item, thread->name, sizeof item) == 0)
        return;
    memcpy(thread->name, item, sizeof item);
    thread->gate.met = thread->gate.failed = 0;
    if (thread->tags && wake_tags_begin_change(thread->tags)) {
        put_name_in_store(thread->tags, item);
        wake_tags_end_change(thread);
    }
}

bool wake_thread_make_tags(struct wake_thread *thread)
{
    WAKE_KEEP_ERRNO;
    WAKE_SCOPED_LOCK lock = {0};
    struct wake_runtime *runtime = wake_the_runtime;
    if (!wake_lock(runtime, &lock) || thread->tags)
        return thread->tags;
    struct wake_tag_store *store = wake_allocate(runtime, sizeof *store);
    if (!store)
        return false;
    put_name_in_store(store, thread->name);
    store->owner = thread;
    store->next = runtime->tag_stores;
    atomic_signal_fence(memory_order_seq_cst);
    runtime->tag_stores = thread->tags = store;
    return true;
}
