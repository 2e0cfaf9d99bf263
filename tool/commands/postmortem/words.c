#include "tool/commands/postmortem/words.h"

#include <inttypes.h>
#include <stdio.h>

#include "tool/unwind/fault.h"

const char *time_text(uint64_t ns, char text[PHRASE_SIZE])
{
    WAKE_SCOPED_BUFFER rendered = {0};
    wake_render_time(&rendered, ns);
    snprintf(text, PHRASE_SIZE, "%s", wake_buffer_text(&rendered));
    return text;
}

const char *ending_text(const struct postmortem *postmortem, char text[PHRASE_SIZE])
{
    const struct program *program = &postmortem->program;
    const struct thread_info *info = crashed_thread(postmortem);
    char fault[FAULT_TEXT_SIZE];
    const char *plain = "not known";
    if (program->state == STATE_RUNNING)
        plain = program->saved_ns ? "none: it was running when it was saved"
                                  : "none yet: it is still running";
    else if (postmortem->ending)
        plain = postmortem->ending;
    else if (postmortem->is_core && program->state == STATE_NONE)
        plain = "none: the core was taken while the program ran";
    else if (program->state == STATE_DIED && program->main_died)
        plain = "died: it was not seen to exit, and children of it still run";
    else if (program->state == STATE_NONE && program->run_id)
        plain = "not known: it has marked none, and this is a copy or shows no sign of life";
    else if (program->saved_ns && program->state != STATE_NONE)
        plain = program->state == STATE_DIED ? "died" : "exited";

    if (info)
        snprintf(text, PHRASE_SIZE, "died of %s, in thread %" PRIu32 "/%" PRIu32,
                 fault_text(&info->state->fatal.fault, fault), info->pid, info->tid);
    else if (program->signal)
        snprintf(text, PHRASE_SIZE, "died of %s",
                 fault_text(&(struct fault){.signal = program->signal}, fault));
    else
        snprintf(text, PHRASE_SIZE, "%s", plain);
    return text;
}

const char *wait_text(const struct thread_state *state, char text[PHRASE_SIZE])
{
    const struct mutex_wait *wait = &state->wait;
    const char *holds = "holds";
    if (wait->holder == state->tid)
        holds = "itself holds";
    else if (wait->holder_is_gone)
        holds = "holds; this process has no such thread now";
    snprintf(text, PHRASE_SIZE,
             "waits%s for mutex %.256s%s0x%" PRIx64 ", which thread %" PRIu32 " %s",
             wait->is_timed ? ", with a time limit," : "", wait->name ? wait->name : "",
             wait->name ? " at " : "", wait->mutex, wait->holder, holds);
    return text;
}
