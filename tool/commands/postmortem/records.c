#include "tool/commands/postmortem/records.h"

#include <inttypes.h>
#include <stdlib.h>

void last_records_add(struct last_records *records, const struct event *event,
                      struct target *source)
{
    uint64_t number = records->seen++;
    if (records->keep == 0)
        return;
    size_t place = number % records->keep;
    records->ring = must_grow(records->ring, &records->capacity, place + 1, sizeof *records->ring);
    struct kept_record *kept = &records->ring[place];
    kept->payload = must_grow(kept->payload, &kept->capacity, entry_words(&event->entry),
                              sizeof *kept->payload);
    kept->event = *event;
    entry_keep(&kept->event.entry, kept->payload);
    kept->source = source;
}

void last_records_free(struct last_records *records)
{
    for (size_t i = 0; i < records->capacity; i++)
        free(records->ring[i].payload);
    free(records->ring);
}

const struct kept_record *last_records_at(const struct last_records *records, size_t index)
{
    return &records->ring[(records->seen - last_records_count(records) + index) % records->keep];
}

const char *last_records_thread_name(const struct last_records *records)
{
    if (!last_records_count(records))
        return NULL;
    const struct kept_record *record = last_records_at(records, 0);
    const char *name = wake_thread_name(record->event.entry.tags);
    bool is_given =
        name && strncmp(name, record->source->program.name, WAKE_THREAD_NAME_MAX - 1) != 0;
    return is_given ? name : NULL;
}

void report_misfit(const struct kept_record *record)
{
    report_damage(record->source, "a record of thread %" PRIu32 " does not fit its format",
                  record->event.entry.tid);
}
