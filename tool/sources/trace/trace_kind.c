/* A trace file, running or ended. */
#include <errno.h>
#include <unistd.h>

#include "lib/format/crash_slots.h"
#include "lib/format/notice_ring.h"
#include "lib/rules/apply_rules.h"
#include "tool/base/interrupt.h"
#include "tool/sources/trace/private.h"

/* The whole of a trace of the default size, so that a running one is read as one snapshot. */
enum { BATCH_BYTES = 8 << 20 };

static bool recognise(const unsigned char *head, size_t length)
{
    return length >= WAKE_MAGIC_SIZE && wake_is_trace_magic(head);
}

static uint64_t stated_size(int fd)
{
    struct wake_file_head head;
    if (lseek(fd, 0, SEEK_END) < (off_t)sizeof head || !wake_file_head_read(fd, &head) ||
        wake_identity_check(&head.header.identity) != WAKE_IDENTITY_GOOD)
        return 0;
    uint64_t first = head.header.identity.geometry.file_size;
    return head.extra.grown_size > first ? head.extra.grown_size : first;
}

/* A program checks a deadline only when a site that it bears on runs. */
static void catch_up(struct trace *trace)
{
    if (trace_is_running(&trace->target) && !trace->write_error && !trace->image.is_format_1)
        wake_apply_deadlines(&trace->image, &trace->rules);
}

static enum status sites(struct target *target, struct site_list *list)
{
    struct trace *trace = trace_of(target);
    catch_up(trace);
    if (target->program.state == STATE_RUNNING)
        trace_tell_kernel(trace, NULL);
    trace_load_sites(trace);
    trace_read_switches(trace);
    site_table_list(&trace->sites, list);
    return STATUS_DONE;
}

static void rules(struct target *target, struct wake_rules *remembered)
{
    catch_up(trace_of(target));
    wake_stored_rules(&trace_of(target)->image, remembered);
}

static enum status change(struct target *target, const struct change *wanted)
{
    struct trace *trace = trace_of(target);
    if (!trace_is_running(target))
        return report(STATUS_NO_MATCH, "%s (pid %u) has ended, so its switches cannot be changed",
                      target->program.name, target->program.pid);
    if (trace_check_writable(trace) != STATUS_DONE)
        return STATUS_REFUSED;

    /* So that Ctrl-C leaves no change without its notice, and no switch slow. */
    interrupt_hold();
    int result = wake_apply_rules(&trace->image, wanted->batch, &trace->rules);
    if (result == 0 && wanted->text)
        wake_notice_add(&trace->image, WAKE_NOTICE_CONTROL, 0, "", wanted->text);
    if (result == 0)
        result = trace_tell_kernel(trace, wanted->batch);
    interrupt_release();
    if (result == -ENOSPC)
        return report(STATUS_REFUSED,
                      "%s: no room to remember more rules; 'wakelog set --reset' forgets them",
                      target->path);
    return result < 0 ? report(STATUS_REFUSED, "%s: %s", target->path, strerror(-result))
                      : STATUS_DONE;
}

static enum status start(struct target *target, const struct reading *reading)
{
    struct trace *trace = trace_of(target);
    catch_up(trace);
    trace_rewind(trace, *reading);
    batch_reader_free(&trace->reader);
    return STATUS_DONE;
}

static enum next next(struct target *target, struct event *event)
{
    struct trace *trace = trace_of(target);
    while (!batch_reader_next(&trace->reader, event)) {
        enum next found = trace_collect(target, &trace->batch, BATCH_BYTES);
        batch_reader_start(&trace->reader, &trace->batch, &trace->sites, target);
        if (found != NEXT_EVENT)
            return found;
    }
    return NEXT_EVENT;
}

static double progress(struct target *target)
{
    const struct trace_position *position = &trace_of(target)->position;
    if (position->chunks_left >= position->chunks_at_start)
        return 0;
    return 1 - (double)position->chunks_left / (double)position->chunks_at_start;
}

static void format_1_crashes(struct target *target, void (*visit)(void *, const void *, size_t),
                             void *context)
{
    struct wake_catalog_walk walk = {0};
    WAKE_SCOPED_BUFFER body = {0};
    for (struct wake_block_ref found; wake_catalog_next(&trace_of(target)->image, &walk, &found);) {
        if (found.kind != WAKE_BLOCK_CRASH)
            continue;
        if (wake_block_read(&found, &body))
            visit(context, body.data, body.length);
        else
            report_damage(target, "the crash report at byte %llu fails its checksum",
                          (unsigned long long)found.offset);
    }
}

static void crashes(struct target *target, void (*visit)(void *, const void *, size_t),
                    void *context)
{
    struct wake_image *image = &trace_of(target)->image;
    WAKE_SCOPED_BUFFER body = {0};
    if (image->is_format_1)
        format_1_crashes(target, visit, context);
    for (uint32_t index = 0; index < WAKE_CRASH_SLOTS; index++) {
        enum wake_slot_verdict verdict = wake_crash_read(image, index, &body);
        if (verdict == WAKE_SLOT_WHOLE)
            visit(context, body.data, body.length);
        else if (verdict == WAKE_SLOT_DAMAGED)
            report_damage(target, "the crash report in slot %u fails its checksum", index);
    }
}

const struct target_kind trace_kind = {
    .noun = "a trace",
    .recognise = recognise,
    .size_max = UINT64_C(64) << 30,
    .stated_size = stated_size,
    .open = trace_open_file,
    .close = trace_close,
    .sites = sites,
    .rules = rules,
    .change = change,
    .resize = trace_resize,
    .start = start,
    .next = next,
    .rest = trace_rest,
    .progress = progress,
    .crashes = crashes,
};
