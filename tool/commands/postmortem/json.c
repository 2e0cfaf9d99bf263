/* docs/crashes.md lists the keys. Addresses are strings, which no JSON reader rounds. */
#include "tool/commands/postmortem/print.h"

#include <inttypes.h>
#include <stdio.h>

#include "tool/commands/postmortem/words.h"
#include "tool/export/json.h"
#include "tool/targets/resolve.h"
#include "tool/unwind/fault.h"
#include "tool/unwind/registers.h"

struct json_report {
    const struct postmortem *postmortem;
    struct wake_buffer *out;
    struct json_sites sites;
};

static void open_member(struct wake_buffer *out, const char *key, char bracket)
{
    wake_json_add_key(out, key);
    wake_buffer_add_char(out, bracket);
}

static void open_element(struct wake_buffer *out, char bracket)
{
    wake_json_add_comma_unless_after(out, '[');
    wake_buffer_add_char(out, bracket);
}

static void add_known_text(struct wake_buffer *out, const char *key, const char *text)
{
    if (text && *text)
        wake_json_add_text_member(out, key, text);
}

static void add_known_number(struct wake_buffer *out, const char *key, uint64_t number)
{
    if (number)
        wake_json_add_number_member(out, key, number);
}

static void add_flag(struct wake_buffer *out, const char *key, bool is_set)
{
    if (!is_set)
        return;
    wake_json_add_key(out, key);
    wake_buffer_add_text(out, "true");
}

static void add_address(struct wake_buffer *out, const char *key, uint64_t address)
{
    char text[24];
    snprintf(text, sizeof text, "0x%" PRIx64, address);
    wake_json_add_text_member(out, key, text);
}

static void add_signal(struct wake_buffer *out, const char *key, const struct taken_signal *taken)
{
    const struct fault *fault = &taken->fault;
    char text[FAULT_TEXT_SIZE];
    if (!fault->signal)
        return;
    open_member(out, key, '{');
    wake_json_add_number_member(out, "signal", (uint64_t)fault->signal);
    wake_json_add_text_member(out, "text", fault_text(fault, text));
    if (fault->has_code) {
        wake_json_add_key(out, "code");
        wake_json_add_signed(out, fault->code);
    }
    if (fault_has_address(fault))
        add_address(out, "address", fault->address);
    add_known_number(out, "sender", fault_sender(fault));
    add_known_number(out, "ns", taken->ns);
    add_flag(out, "stack_overflow", taken->overflow);
    wake_buffer_add_char(out, '}');
}

static void add_frame(struct wake_buffer *out, const struct call_frame *frame)
{
    open_element(out, '{');
    add_address(out, "pc", frame->pc);
    add_known_text(out, "function", frame->function);
    add_known_text(out, "file", frame->file);
    add_known_number(out, "line", frame->line);
    add_known_text(out, "object", frame->object);
    if (frame->object)
        add_address(out, "offset", frame->offset);
    add_flag(out, "inlined", frame->kind == FRAME_INLINED);
    add_flag(out, "tail_call", frame->kind == FRAME_TAIL_CALL);
    add_known_number(out, "repeats", frame->repeats);
    wake_buffer_add_char(out, '}');
}

static void add_stack(struct wake_buffer *out, const struct thread_stack *stack)
{
    open_member(out, "frames", '[');
    for (size_t i = 0; stack && i < stack->count; i++)
        add_frame(out, &stack->frames[i]);
    wake_buffer_add_char(out, ']');
    add_flag(out, "incomplete", stack && stack->incomplete);
}

static void add_registers(struct wake_buffer *out, const struct thread_state *state)
{
    char name[REGISTER_NAME_SIZE];
    if (!register_count(state->machine))
        return;
    open_member(out, "registers", '{');
    for (unsigned number = 0; number < register_count(state->machine); number++)
        add_address(out, register_name(state->machine, number, name), state->registers[number]);
    add_address(out, "pc", state->pc);
    wake_buffer_add_char(out, '}');
}

static void add_wait(struct wake_buffer *out, const struct mutex_wait *wait)
{
    if (!wait->mutex)
        return;
    open_member(out, "waits_for", '{');
    add_address(out, "mutex", wait->mutex);
    add_known_text(out, "name", wait->name);
    wake_json_add_number_member(out, "holder", wait->holder);
    add_flag(out, "timed", wait->is_timed);
    add_flag(out, "holder_gone", wait->holder_is_gone);
    wake_buffer_add_char(out, '}');
}

static void add_records(struct json_report *json, const struct last_records *records)
{
    struct wake_buffer *out = json->out;
    WAKE_SCOPED_BUFFER line = {0};
    wake_json_add_number_member(out, "record_count", records->seen + records->skipped);
    open_member(out, "records", '[');
    for (size_t i = 0; i < last_records_count(records); i++) {
        line.length = 0;
        if (json_add_event(&line, &last_records_at(records, i)->event,
                           json->postmortem->program.name, &json->sites) &&
            line.length) {
            wake_json_add_comma_unless_after(out, '[');
            wake_buffer_add(out, line.data, line.length - 1);
        } else {
            report_misfit(last_records_at(records, i));
        }
    }
    wake_buffer_add_char(out, ']');
}

static void add_clues(struct json_report *json, const struct thread_info *info)
{
    if (!info->clues)
        return;
    open_member(json->out, "pointers", '[');
    for (const struct clue *clue = info->clues; clue < info->clues + info->clue_count; clue++) {
        if (clue->records.seen == 0)
            continue;
        open_element(json->out, '{');
        add_address(json->out, "value", clue->value);
        wake_json_add_text_member(json->out, "where", clue->where);
        add_records(json, &clue->records);
        wake_buffer_add_char(json->out, '}');
    }
    wake_buffer_add_char(json->out, ']');
}

static void add_thread(struct json_report *json, const struct thread_info *info)
{
    struct wake_buffer *out = json->out;
    open_element(out, '{');
    wake_json_add_number_member(out, "pid", info->pid);
    wake_json_add_number_member(out, "tid", info->tid);
    add_known_text(out, "name",
                   info->state->name ? info->state->name
                                     : last_records_thread_name(&info->records));
    add_signal(out, "crash", &info->state->fatal);
    add_signal(out, "handled", &info->state->handled);
    add_wait(out, &info->state->wait);
    add_known_number(out, "silent_ns", silence_of(json->postmortem, info));
    add_stack(out, info->state->stack);
    add_registers(out, info->state);
    add_clues(json, info);
    add_records(json, &info->records);
    wake_buffer_add_char(out, '}');
}

static void add_cycle(struct wake_buffer *out, const struct thread_info *first)
{
    const struct thread_info *info = first;
    open_element(out, '[');
    do {
        wake_json_add_comma_unless_after(out, '[');
        wake_json_add_unsigned(out, info->tid);
        info = info->holder;
    } while (info != first);
    wake_buffer_add_char(out, ']');
}

static void add_run(struct wake_buffer *out, const struct postmortem *postmortem)
{
    const struct program *program = &postmortem->program;
    struct build_id id = build_id_from(program->build_id, program->build_id_length);
    char text[PHRASE_SIZE];
    add_known_text(out, "program", program->name);
    add_known_number(out, "pid", program->pid);
    add_known_text(out, "host", program->host);
    add_known_text(out, "executable", program->executable);
    add_known_text(out, "build_id", build_id_text(&id, text));
    add_known_text(out, "command", postmortem->command);
    add_known_text(out, "path", postmortem->target_count ? postmortem->targets[0]->path : NULL);
    add_known_number(out, "start_ns", program->start_ns);
    add_known_number(out, "saved_ns", program->saved_ns);
    wake_json_add_text_member(out, "state", run_state_name(program->state));
    wake_json_add_text_member(out, "end", ending_text(postmortem, text));
    add_known_number(out, "signal", (uint64_t)program->signal);
    add_known_number(out, "earlier_death_pid", postmortem->settings->earlier_death.pid);
    wake_json_add_number_member(out, "kept", postmortem->records);
    wake_json_add_number_member(out, "lost", postmortem->lost);
    add_known_number(out, "whole_since_ns", postmortem->whole_since_ns);
}

static void add_findings(struct wake_buffer *out, const struct postmortem *postmortem)
{
    open_member(out, "deadlocks", '[');
    for (size_t i = 0; i < postmortem->count; i++)
        if (postmortem->threads[i]->starts_cycle)
            add_cycle(out, postmortem->threads[i]);
    wake_buffer_add_char(out, ']');
    open_member(out, "notes", '[');
    for (size_t i = 0; i < postmortem->stacks.note_count; i++) {
        wake_json_add_comma_unless_after(out, '[');
        wake_json_add_text(out, postmortem->stacks.notes[i]);
    }
    wake_buffer_add_char(out, ']');
}

void print_json(const struct postmortem *postmortem)
{
    WAKE_SCOPED_BUFFER out = {0};
    struct json_report json = {.postmortem = postmortem, .out = &out};
    wake_buffer_add_char(&out, '{');
    add_run(&out, postmortem);
    add_findings(&out, postmortem);
    open_member(&out, "threads", '[');
    for (size_t i = 0; i < postmortem->count; i++)
        add_thread(&json, postmortem->threads[i]);
    wake_buffer_add_text(&out, "]}\n");
    fwrite(out.data, 1, out.length, stdout);
    json_sites_free(&json.sites);
}
