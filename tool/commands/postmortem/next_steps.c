/* What to do for a fuller report. It names nothing that the user is known to have done. */
#include "tool/commands/postmortem/print.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "tool/sources/trace/trace.h"
#include "tool/unwind/fault.h"

static void suggest_binary(const struct postmortem *postmortem)
{
    const struct binary_search *search = &postmortem->settings->search;
    if (postmortem->stacks.lacks_file && !search->elsewhere)
        puts("\nFor the missing names and lines, give the files that ran: --binary PATH.");
}

static void explain_missing_stack(const struct postmortem *postmortem)
{
    const struct program *program = &postmortem->program;
    bool is_trace = program->run_id != 0 || postmortem->targets[0]->kind == &trace_kind;
    bool catches = program->crash_setup & WAKE_SETUP_CATCHES;
    if (program->signal == SIGKILL || (program->signal && !signal_dumps_core(program->signal))) {
        puts("\nThat signal leaves no stack.");
        return;
    }
    if (!is_trace && !program->signal)
        return;
    puts("\nNo stack was recorded.");
    if (catches)
        puts("Crashes were being caught, so the likely end is a signal such as SIGKILL, or _exit.");
    else if (program->signal != SIGQUIT && program->signal != SIGXCPU && program->signal != SIGXFSZ)
        puts("For the signal and the stack of a crash, set WAKELOG_CRASH=1 or call "
             "wake_catch_crashes().");
    if (is_trace && !catches && !(program->crash_setup & WAKE_SETUP_MAY_DUMP))
        puts("For the stack of every thread, allow a core with `ulimit -c unlimited`.");
    if (is_trace && !program->signal)
        puts("Only its parent learns of a SIGKILL: `wakelog record -- PROGRAM` notes it.");
}

void print_next_steps(const struct postmortem *postmortem)
{
    const struct program *program = &postmortem->program;
    suggest_binary(postmortem);
    if (postmortem->is_core || postmortem->settings->live_pid || program->state == STATE_EXITED ||
        (program->saved_ns && program->state == STATE_RUNNING))
        return;
    if (!program->pid) /* the kernel */
        return;
    if (program->state == STATE_RUNNING)
        printf("\nFor its stacks, give its pid: wakelog postmortem %" PRIu32 "\n", program->pid);
    else if (postmortem->stacks.count == 0 && program->state == STATE_DIED)
        explain_missing_stack(postmortem);
    else if (postmortem->stacks.may_dump && program->signal)
        puts("\nIf it left a core, that has the stack of every thread: wakelog postmortem CORE");
    else if (program->signal)
        puts("\nFor the stack of every thread, allow a core with `ulimit -c unlimited` and give "
             "that\nto `wakelog postmortem`.");
}
