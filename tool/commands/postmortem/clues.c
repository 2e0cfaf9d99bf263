#include "tool/commands/postmortem/clues.h"

#include <stdio.h>

#include "tool/unwind/fault.h"
#include "tool/unwind/registers.h"

enum { CLUE_RECORDS = 3, CLUE_THREADS_MAX = 16 };

/* Smaller numbers are too often counts or sizes. No program is loaded below the second. */
enum { FAULT_ADDRESS_MIN = 0x1000, POINTER_MIN = 0x400000 };

static void add_clue(struct thread_info *info, uint64_t value, const char *where)
{
    struct clue *clue = info->clues;
    while (clue < info->clues + info->clue_count && clue->value != value)
        clue++;
    if (clue == info->clues + info->clue_count) {
        *clue = (struct clue){.value = value, .records.keep = CLUE_RECORDS};
        info->clue_count++;
    }
    size_t used = strlen(clue->where);
    snprintf(clue->where + used, sizeof clue->where - used, "%s%s", used ? ", " : "", where);
}

/* arm64 ignores the top byte, which may hold a tag. */
static bool may_be_pointer(uint64_t value)
{
    uint64_t address = value << 8 >> 8;
    return address >= POINTER_MIN && address >> 52 == 0 && value != UINT32_MAX;
}

static void list_clues(struct thread_info *info)
{
    const struct thread_state *state = info->state;
    const struct fault *fault =
        state->handled.fault.signal ? &state->handled.fault : &state->fatal.fault;
    char name[REGISTER_NAME_SIZE];
    info->clues = must_allocate(WAKE_CRASH_REGISTERS + 1, sizeof *info->clues);
    if (fault_has_address(fault) && fault->address >= FAULT_ADDRESS_MIN)
        add_clue(info, fault->address, "the fault's address");
    for (unsigned number = 0; number < register_count(state->machine); number++)
        if (may_be_pointer(state->registers[number]))
            add_clue(info, state->registers[number], register_name(state->machine, number, name));
}

struct clue_match {
    const struct thread_info *info;
    uint64_t found; /* a bit for each clue */
};

static void match_argument(void *context, const struct wake_value *argument)
{
    struct clue_match *match = context;
    for (size_t i = 0; i < match->info->clue_count; i++)
        if (argument->number == match->info->clues[i].value)
            match->found |= UINT64_C(1) << i;
}

static void match_record(struct thread_info *info, const struct event *event, struct target *source)
{
    struct clue_match match = {info, 0};
    if (event->entry.pid != info->pid || !event_arguments(event, match_argument, &match))
        return;
    for (size_t i = 0; i < info->clue_count; i++)
        if (match.found >> i & 1)
            last_records_add(&info->clues[i].records, event, source);
}

static void search_target(struct target *target, struct thread_info **crashed, size_t count)
{
    struct event event;
    if (target->kind->start(target, &(struct reading){0}) != STATUS_DONE)
        return;
    while (target->kind->next(target, &event) == NEXT_EVENT)
        for (size_t i = 0; event_is_record(&event) && i < count; i++)
            match_record(crashed[i], &event, target);
}

void find_clues(struct postmortem *postmortem)
{
    size_t count = 0;
    while (count < postmortem->count && count < CLUE_THREADS_MAX &&
           thread_took_signal(postmortem->threads[count]->state))
        list_clues(postmortem->threads[count++]);
    for (size_t i = 0; count && i < postmortem->target_count; i++)
        search_target(postmortem->targets[i], postmortem->threads, count);
}
