#include "tool/commands/postmortem/print.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tool/base/tree.h"
#include "tool/commands/postmortem/words.h"
#include "tool/unwind/fault.h"
#include "tool/unwind/registers.h"

enum { INNER_FRAMES = 96, OUTER_FRAMES = 32, REGISTERS_PER_LINE = 4, ALIKE_SHOWN = 8 };

static void print_frame(uint64_t number, const struct call_frame *frame)
{
    static const char *const kinds[] = {
        [FRAME_CALL] = "", [FRAME_INLINED] = " (inlined)", [FRAME_TAIL_CALL] = " (tail call)"};
    char where[4096] = "";
    if (frame->file)
        snprintf(where, sizeof where, " at %s:%" PRIu32, frame->file, frame->line);
    else if (frame->object)
        snprintf(where, sizeof where, " (%s+0x%" PRIx64 ")", wake_base_name(frame->object),
                 frame->offset);
    say(stdout, "  #%-3" PRIu64 " 0x%012" PRIx64 " %s%s%s", number, frame->pc,
        frame->function ? frame->function : "??", where, kinds[frame->kind]);
    if (frame->repeats)
        say(stdout, "       ... the same call %" PRIu64 " more time%s", frame->repeats,
            frame->repeats == 1 ? "" : "s");
}

static void print_stack(const struct thread_stack *stack, bool whole)
{
    uint64_t number = 0;
    uint64_t skipped = 0;
    for (size_t i = 0; i < stack->count; i++) {
        const struct call_frame *frame = &stack->frames[i];
        uint64_t calls = frame->kind == FRAME_INLINED ? 0 : frame->repeats + 1;
        if (!whole && i >= INNER_FRAMES && i + OUTER_FRAMES < stack->count) {
            skipped += calls;
        } else {
            if (skipped)
                say(stdout, "       ... %" PRIu64 " more, which --all-frames shows", skipped);
            skipped = 0;
            print_frame(number, frame);
        }
        number += calls;
    }
    if (stack->incomplete)
        say(stdout, "       ... any further callers are not known");
}

static void print_registers(const struct thread_state *state)
{
    char name[REGISTER_NAME_SIZE];
    unsigned count = register_count(state->machine);
    if (count)
        puts("  registers:");
    for (unsigned number = 0; number < count; number++)
        printf("%s%5s 0x%016" PRIx64 "%s", number % REGISTERS_PER_LINE ? "" : "  ",
               register_name(state->machine, number, name), state->registers[number],
               (number + 1) % REGISTERS_PER_LINE ? "" : "\n");
}

static void print_records(const struct last_records *records)
{
    struct wake_stamp stamp = {0};
    WAKE_SCOPED_BUFFER line = {0};
    for (size_t i = 0; i < last_records_count(records); i++) {
        line.length = 0;
        if (!event_add_line(&line, &last_records_at(records, i)->event, &stamp))
            report_misfit(last_records_at(records, i));
        fwrite(line.data, 1, line.length, stdout);
    }
}

static void print_clue(const struct clue *clue)
{
    if (clue->records.seen == 0)
        return;
    say(stdout, "  records that hold 0x%" PRIx64 " (%s), the last %zu of %" PRIu64 ":", clue->value,
        clue->where, last_records_count(&clue->records), clue->records.seen);
    print_records(&clue->records);
}

static void print_last_words(const struct postmortem *postmortem, const struct thread_info *info)
{
    uint64_t silence = silence_of(postmortem, info);
    if (silence)
        say(stdout, "  silent for %.3f s", (double)silence / 1e9);
    if (info->records.seen == 0 && postmortem->has_trace)
        say(stdout, "  no records");
    else if (last_records_count(&info->records))
        say(stdout, "  records, the last %zu of %" PRIu64 ":", last_records_count(&info->records),
            info->records.seen + info->records.skipped);
    print_records(&info->records);
}

static void print_heading(const struct thread_info *info)
{
    const struct thread_state *state = info->state;
    const struct fault *fault = &state->fatal.fault;
    char text[FAULT_TEXT_SIZE];
    char phrase[PHRASE_SIZE];
    const char *name = state->name ? state->name : last_records_thread_name(&info->records);
    putchar('\n');
    say(stdout, "thread %" PRIu32 "/%" PRIu32 "%s%s%s%s%s", info->pid, info->tid, name ? " " : "",
        name ? name : "", fault->signal ? ": " : "", fault->signal ? fault_text(fault, text) : "",
        state->fatal.overflow || state->handled.overflow ? " (stack overflow)" : "");
    if (state->handled.fault.signal)
        say(stdout, "  at %s the program's own handler was given %s",
            time_text(state->handled.ns, phrase), fault_text(&state->handled.fault, text));
    if (state->wait.mutex)
        say(stdout, "  %s", wait_text(state, phrase));
}

static void print_ids(struct thread_info *const *alike, size_t count)
{
    uint64_t *ids = must_allocate(count, sizeof *ids);
    for (size_t i = 0; i < count; i++)
        ids[i] = alike[i]->tid;
    qsort(ids, count, sizeof *ids, by_first_number);
    printf("  %zu threads have this stack:", count);
    for (size_t i = 0; i < count; i++)
        printf(" %" PRIu64, ids[i]);
    putchar('\n');
    free(ids);
}

static void print_first(const struct postmortem *postmortem, struct thread_info *const *alike)
{
    const struct thread_info *info = alike[0];
    print_heading(info);
    if (info->alike_count > 1)
        print_ids(alike, info->alike_count);
    if (info->state->stack)
        print_stack(info->state->stack, postmortem->settings->all_frames);
    else if (info->state->in_core)
        say(stdout, "  no stack: the thread could not be stopped");
    print_registers(info->state);
    for (size_t i = 0; i < info->clue_count; i++)
        print_clue(&info->clues[i]);
    print_last_words(postmortem, info);
}

/* Those that recorded last come first. */
static void print_others(const struct postmortem *postmortem, struct thread_info *const *alike)
{
    size_t hidden = 0;
    for (size_t i = 1; i < alike[0]->alike_count && alike[i]->records.seen; i++) {
        if (i >= ALIKE_SHOWN && !postmortem->settings->all_threads) {
            hidden++;
            continue;
        }
        print_heading(alike[i]);
        say(stdout, "  the same stack as %" PRIu32, alike[0]->tid);
        print_last_words(postmortem, alike[i]);
    }
    if (hidden)
        printf("\n... %zu more with that stack have older records, which --all-threads shows\n",
               hidden);
}

void print_threads(const struct postmortem *postmortem)
{
    for (size_t i = 0; i < postmortem->count; i += postmortem->threads[i]->alike_count) {
        print_first(postmortem, &postmortem->threads[i]);
        print_others(postmortem, &postmortem->threads[i]);
    }
}
