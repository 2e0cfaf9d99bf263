#include "tool/commands/postmortem/findings.h"

const struct thread_info *crashed_thread(const struct postmortem *postmortem)
{
    const struct thread_info *found = NULL;
    int signal = postmortem->program.signal;
    for (size_t i = 0; signal && i < postmortem->count; i++) {
        const struct thread_info *info = postmortem->threads[i];
        if (info->state->fatal.fault.signal == signal && info->pid == postmortem->program.pid)
            return info;
        if (info->state->fatal.fault.signal == signal && !found)
            found = info;
    }
    return found;
}

uint64_t silence_of(const struct postmortem *postmortem, const struct thread_info *info)
{
    const struct thread_state *first = postmortem->stacks.threads;
    bool would_be_listed = first && first->in_core && first->pid == info->pid;
    bool is_alive = info->state->in_core || (!would_be_listed && !thread_took_signal(info->state));
    return is_alive && info->last_ns && info->last_ns < postmortem->now_ns
               ? postmortem->now_ns - info->last_ns
               : 0;
}
