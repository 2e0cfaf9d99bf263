/*
 * Nested or not, Linux must carry out the instruction that the trap replaced. It calls `emulate_op`
 * for that, if there is one. Ours asks the handler first. It knows one instruction, the one with
 * which gcc opens a function that takes "...".
 */
#include "kernel/nested_probe.h"

#if defined(CONFIG_X86_64) && defined(CONFIG_KPROBES)
#include <asm/text-patching.h>

enum { PUSH_RBP = 0x55 };

typedef void emulator(struct kprobe *probe, struct pt_regs *registers);

static kprobe_pre_handler_t handler;

static void handle_or_push(struct kprobe *probe, struct pt_regs *registers)
{
    if (handler(probe, registers))
        return;
    int3_emulate_push(registers, registers->bp);
    instruction_pointer_set(registers, (unsigned long)probe->addr + 1);
}
NOKPROBE_SYMBOL(handle_or_push);

/* The probes of one address form a ring, and Linux goes by a member that it has added itself. */
static void set_emulator(struct kprobe *probe, emulator *emulate)
{
    struct kprobe *member;
    WRITE_ONCE(probe->ainsn.emulate_op, emulate);
    rcu_read_lock();
    list_for_each_entry_rcu(member, &probe->list, list)
    {
        WRITE_ONCE(member->ainsn.emulate_op, emulate);
    }
    rcu_read_unlock();
}

void nested_probe_start(struct kprobe *probe)
{
    handler = probe->pre_handler;
    if (probe->opcode == PUSH_RBP && !probe->ainsn.emulate_op)
        set_emulator(probe, handle_or_push);
}

void nested_probe_stop(struct kprobe *probe)
{
    if (probe->ainsn.emulate_op == handle_or_push)
        set_emulator(probe, NULL);
}
#endif
