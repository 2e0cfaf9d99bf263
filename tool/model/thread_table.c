#include "tool/model/thread_table.h"

#include <stdlib.h>

#include "lib/base/hash.h"
#include "tool/base/allocate.h"

enum { FIRST_BUCKETS = 16 };

static struct thread_key **bucket_of(const struct thread_table *table, uint32_t pid, uint32_t tid)
{
    return &table
                ->buckets[wake_hash_word(0, (uint64_t)pid << 32 | tid) & (table->bucket_count - 1)];
}

static bool is_on_host(const struct thread_key *key, const struct event *event)
{
    return key->host == event->host || strcmp(key->host, event->host ? event->host : "") == 0;
}

void *thread_table_find(const struct thread_table *table, const struct event *event)
{
    uint32_t pid = event->entry.pid, tid = event->entry.tid;
    struct thread_key *key = table->count ? *bucket_of(table, pid, tid) : NULL;
    while (key && !(key->tid == tid && key->pid == pid && is_on_host(key, event)))
        key = key->next;
    return key;
}

static void link_entry(void *table, void *entry)
{
    struct thread_key *key = entry, **bucket = bucket_of(table, key->pid, key->tid);
    key->next = *bucket;
    *bucket = key;
}

static void grow_table(struct thread_table *table)
{
    struct thread_table old = *table;
    table->bucket_count = old.bucket_count ? 2 * old.bucket_count : FIRST_BUCKETS;
    table->buckets = (struct thread_key **)must_allocate(table->bucket_count, sizeof(void *));
    thread_table_visit(&old, link_entry, table);
    free((void *)old.buckets);
}

void *thread_table_get(struct thread_table *table, const struct event *event, size_t size)
{
    struct thread_key *key = thread_table_find(table, event);
    if (key)
        return key;
    if (table->count == table->bucket_count)
        grow_table(table);
    key = must_allocate(1, size);
    *key = (struct thread_key){NULL, event->host ? event->host : "", event->entry.pid,
                               event->entry.tid};
    link_entry(table, key);
    table->count++;
    return key;
}

void thread_table_remove(struct thread_table *table, struct thread_key *entry)
{
    struct thread_key **link = bucket_of(table, entry->pid, entry->tid);
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    table->count--;
    free(entry);
}

void thread_table_visit(struct thread_table *table, void (*visit)(void *, void *), void *context)
{
    for (size_t i = 0; i < table->bucket_count && table->count; i++) {
        for (struct thread_key *key = table->buckets[i], *next; key; key = next) {
            next = key->next;
            visit(context, key);
        }
    }
}

struct interruption {
    const struct event *notice;
    void (*visit)(void *, void *);
    void *context;
};

static void visit_if_interrupted(void *context, void *entry)
{
    const struct interruption *by = context;
    const struct thread_key *key = entry;
    uint32_t pid = by->notice->entry.pid;
    if ((!pid || pid == key->pid) && is_on_host(key, by->notice))
        by->visit(by->context, entry);
}

void thread_table_visit_interrupted(struct thread_table *table, const struct event *notice,
                                    void (*visit)(void *, void *), void *context)
{
    if (notice->kind != EVENT_LOST && notice->kind != EVENT_SKIPPED && notice->kind != EVENT_END)
        return;
    if (!notice->entry.tid || notice->kind == EVENT_END) {
        thread_table_visit(table, visit_if_interrupted,
                           &(struct interruption){notice, visit, context});
        return;
    }
    void *entry = thread_table_find(table, notice);
    if (entry)
        visit(context, entry);
}

void thread_table_free(struct thread_table *table)
{
    free((void *)table->buckets);
    *table = (struct thread_table){0};
}
