#include "tool/sources/kernel/kmsg_log.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/printf/capture.h"

enum {
    DISORDER_NS = 10 * 1000 * 1000, /* times that go back by more do so because the clock was set */
    SCAN_MAX = 1 << 20,             /* records: more than a kernel holds, so a flood ends it */
};
static const uint64_t remeasure_ns = UINT64_C(3) * 1000 * 1000 * 1000;

static bool is_live(const struct kmsg_log *log)
{
    return !log->source.copy;
}

static bool pipe_is_open(const struct kmsg_log *log)
{
    const struct saved_log *copy = log->source.copy;
    return copy && copy->lines.is_pipe && !copy->lines.has_ended;
}

void kmsg_log_free(struct kmsg_log *log)
{
    kmsg_source_close(&log->source);
    kmsg_clock_free(&log->clock);
    wake_buffer_free(&log->payload);
    site_table_free(&log->told);
    site_table_free(&log->sites);
    kernel_rows_free(&log->rows);
    printed_lines_unmap(log->printed);
}

static void say_how_rough_the_clock_is(struct kmsg_log *log)
{
    const char *path = log->target.path;
    if (is_live(log)) {
        kmsg_clock_estimate(&log->clock);
        report(STATUS_DONE,
               "%s: cannot write a clock marker to " KMSG_DEVICE
               ", so its times may be 50 ms or more off; root can",
               path);
    } else {
        report(STATUS_DONE,
               "%s: holds no clock marker%s, so its times %s; `wakelog show kernel`, run before a "
               "copy is saved, leaves one",
               path, pipe_is_open(log) ? " so far" : "",
               log->clock.rough_offset_ns ? "come from the boot and may be seconds off"
                                          : "count from the boot, shown as the start of 1970");
    }
}

/* A first pass: a record's time may be known only from later ones. */
static void scan_for_times(struct kmsg_log *log)
{
    bool ends_in_marker = false, all_are_dated = true;
    kmsg_source_rewind(&log->source);
    for (size_t count = 0; kmsg_source_read(&log->source, &log->record); count++) {
        if (log->source.flaw)
            continue;
        all_are_dated &= log->record.dated_ns != 0;
        ends_in_marker = kmsg_clock_learn(&log->clock, &log->record);
        log->last_sequence = log->record.sequence;
        log->measured_stamp_ns = log->record.stamp_ns;
        if (is_live(log) && count >= SCAN_MAX)
            break;
    }
    if (is_live(log) && !ends_in_marker)
        kmsg_clock_measure(&log->clock);
    if (!is_live(log) && log->source.copy->style.is_to_the_minute)
        report(STATUS_DONE, "%s: tells its times only to the minute", log->target.path);
    else if (!log->clock.count && (is_live(log) || !all_are_dated))
        say_how_rough_the_clock_is(log);
    log->scanned = true;
}

enum status kmsg_log_start(struct target *target, const struct reading *reading)
{
    struct kmsg_log *log = (struct kmsg_log *)target;
    if (!log->scanned && !pipe_is_open(log))
        scan_for_times(log);
    kmsg_source_rewind(&log->source);
    log->follow = reading->follow && (is_live(log) || pipe_is_open(log));
    log->record_waits = false;
    log->next_sequence = log->last_ns = 0;
    return STATUS_DONE;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const struct wake_site_info *find_listed(const struct kernel_rows *rows,
                                                const struct wake_site_info *told)
{
    for (size_t i = 0; i < rows->sites.count; i++) {
        const struct wake_site_info *site = &rows->sites.items[i]->info;
        if (site->line == told->line && site->level == told->level &&
            site->detail == told->detail && strcmp(site->module, told->module) == 0 &&
            starts_with(wake_base_name(site->file), told->file) &&
            starts_with(site->func, told->func))
            return site;
    }
    return NULL;
}

/* A record has no room for a path, a long name or a class; the control file has them. */
static struct site *complete_site(struct kmsg_log *log)
{
    struct wake_site_info info = log->record.site;
    const struct wake_site_info *listed = find_listed(&log->rows, &info);
    if (!listed && is_live(log) && !log->rows_are_fresh) {
        log->rows_are_fresh = true;
        if (kernel_rows_read(&log->rows) == 0)
            listed = find_listed(&log->rows, &info);
    }
    char cut_name[64];
    if (listed) {
        info.file = listed->file;
        info.func = listed->func;
        info.class_name = listed->class_name;
        info.class_bit = listed->class_bit;
    } else if (log->record.place_cut) {
        snprintf(cut_name, sizeof cut_name, "%.48s...", info.func);
        info.func = cut_name;
    }
    return site_table_intern(&log->sites, &info, "");
}

static struct site *site_of_record(struct kmsg_log *log)
{
    if (!log->record.tagged)
        return site_table_intern(&log->sites, &log->record.site, "");
    struct site *told = site_table_intern(&log->told, &log->record.site, "");
    if (!told->cache) {
        told->cache = must_allocate(1, sizeof(struct site *));
        *(struct site **)told->cache = complete_site(log);
    }
    return *(struct site **)told->cache;
}

static uint64_t time_of_record(struct kmsg_log *log)
{
    const struct kmsg_record *record = &log->record;
    if (record->dated_ns)
        return record->dated_ns;
    if (log->follow && is_live(log) && !record->wall_ns &&
        record->stamp_ns > log->measured_stamp_ns + remeasure_ns) {
        log->measured_stamp_ns = record->stamp_ns;
        kmsg_clock_measure(&log->clock);
    }
    uint64_t ns =
        record->wall_ns ? record->wall_ns : kmsg_clock_wall_ns(&log->clock, record->stamp_ns);
    if (ns > log->last_ns || log->last_ns - ns > DISORDER_NS)
        log->last_ns = ns;
    return log->last_ns;
}

static void give_record(struct kmsg_log *log, struct event *event)
{
    const struct kmsg_record *record = &log->record;
    struct site *site = site_of_record(log);
    if (!site->info.level && !log->told_of_levels)
        report(STATUS_DONE, "%s: tells no levels, so none selects its records; `dmesg -x` does",
               log->target.path);
    log->told_of_levels |= !site->info.level;
    /* A pipe that is still open cannot be searched for markers. */
    if (!log->scanned && !log->told_of_clock && !log->clock.count && !record->dated_ns) {
        say_how_rough_the_clock_is(log);
        log->told_of_clock = true;
    }
    enum event_kind kind = EVENT_LOG;
    log->payload.length = 0;
    if (site->info.kind == WAKE_KIND_LOG_)
        wake_capture_text(&log->payload, record->text, record->length);
    else
        kind = site->info.kind == WAKE_KIND_ENTER_ ? EVENT_ENTER : EVENT_EXIT;
    *event = (struct event){
        .kind = kind,
        .entry = {.site = &site->info,
                  .payload = (const uint64_t *)(void *)log->payload.data,
                  .words = log->payload.length / sizeof(uint64_t),
                  .ns = time_of_record(log),
                  .tid = record->tid},
        .site = site,
        .host = log->target.program.host,
    };
}

static bool read_record(struct kmsg_log *log)
{
    struct kmsg_source *source = &log->source;
    while (kmsg_source_read(source, &log->record)) {
        if (!source->flaw)
            return true;
        report_damage(&log->target, "line %zu %s", source->line, source->flaw);
    }
    log->follow &= is_live(log) || pipe_is_open(log);
    if (errno) {
        report_damage(&log->target, "cannot read on: %s", strerror(errno));
        log->follow = false;
    }
    return false;
}

/* A copy may begin anywhere, but the kernel numbers its records from 0. */
static uint64_t count_lost(struct kmsg_log *log)
{
    uint64_t sequence = log->record.sequence, expected = log->next_sequence;
    log->next_sequence = sequence + 1;
    if (sequence < expected)
        report_damage(&log->target, "line %zu goes back in sequence, as after a reboot",
                      log->source.line);
    return sequence > expected && (expected || is_live(log)) ? sequence - expected : 0;
}

static bool is_in_trace(const struct kmsg_log *log)
{
    const struct kmsg_record *record = &log->record;
    if (!record->was_recorded)
        return printed_lines_have(log->printed, record);
    return log->trace_start_ns && (!record->wall_ns || record->wall_ns >= log->trace_start_ns);
}

enum next kmsg_log_next(struct target *target, struct event *event)
{
    struct kmsg_log *log = (struct kmsg_log *)target;
    while (!log->record_waits) {
        /* Without this bound a kernel that prints faster than we read would never let us end. */
        if (is_live(log) && !log->follow && log->next_sequence > log->last_sequence)
            return NEXT_END;
        if (!read_record(log)) {
            log->rows_are_fresh = false;
            return log->follow ? NEXT_IDLE : NEXT_END;
        }
        log->record_waits = !kmsg_clock_learn(&log->clock, &log->record) && !is_in_trace(log);
        uint64_t lost = count_lost(log);
        if (lost) {
            *event = (struct event){.kind = EVENT_LOST,
                                    .entry.ns = time_of_record(log),
                                    .host = target->program.host,
                                    .count = lost};
            return NEXT_EVENT;
        }
    }
    log->record_waits = false;
    give_record(log, event);
    return NEXT_EVENT;
}
