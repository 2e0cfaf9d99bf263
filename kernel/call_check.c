/*
 * Some sites test their descriptor and then print by themselves, as hex dumps and btrfs do. With
 * their code turned on they would fill the log. Such code never passes its descriptor on, so the
 * descriptor's address is nowhere near the site's jump label.
 */
#include "kernel/call_check.h"

#include <linux/uaccess.h>

bool calls_can_be_diverted;

#if defined(CONFIG_X86_64) && defined(CONFIG_JUMP_LABEL)
enum { STEP_BYTES = 128, SEARCH_BYTES = 4096, CALL_BYTES = 256, CALL_OPCODE = 0xe8 };

/* The end of the first operand after `start` that is this address; 0 if there is none. */
static unsigned long find_operand(unsigned long start, const void *address)
{
    uint32_t wanted = (uint32_t)(unsigned long)address, recent = 0;
    uint8_t code[STEP_BYTES];
    for (unsigned long at = round_down(start, STEP_BYTES); at < start + SEARCH_BYTES;) {
        if (copy_from_kernel_nofault(code, (const void *)at, sizeof code))
            memset(code, 0, sizeof code);
        for (size_t i = 0; i < sizeof code; i++) {
            recent = recent >> 8 | (uint32_t)code[i] << 24;
            at++;
            if (recent == wanted)
                return at;
        }
    }
    return 0;
}

static bool calls_dynamic_debug(unsigned long start)
{
    uint8_t code[CALL_BYTES];
    int32_t distance = 0;
    if (copy_from_kernel_nofault(code, (const void *)start, sizeof code))
        return false;
    for (size_t i = 1; i + sizeof distance <= sizeof code; i++) {
        memcpy(&distance, code + i, sizeof distance);
        void *callee = (void *)(start + i + sizeof distance + distance);
        if (code[i - 1] == CALL_OPCODE &&
            (callee == __dynamic_pr_debug || callee == __dynamic_dev_dbg))
            return true;
    }
    return false;
}

static bool passes_descriptor(const struct jump_entry *entry, const struct _ddebug *descriptor)
{
    unsigned long found = find_operand(jump_entry_target(entry), descriptor);
    if (!found)
        found = find_operand(jump_entry_code(entry), descriptor);
    if (!found)
        found = find_operand(jump_entry_target(entry) - SEARCH_BYTES, descriptor);
    /* DRM hands its descriptors, which have classes, to a function of its own. */
    return found && (descriptor->class_id == _DPRINTK_CLASS_DFLT || calls_dynamic_debug(found));
}

static bool is_gone(const struct jump_entry *entry)
{
    uint8_t code = 0;
    bool is_of_kernel = jump_entry_code(entry) < MODULES_VADDR;
    return jump_entry_is_init(entry) &&
           (is_of_kernel || copy_from_kernel_nofault(&code, (void *)jump_entry_code(entry), 1) ||
            code == 0xcc);
}

enum kernel_obstacle call_check(struct _ddebug *descriptor)
{
    const struct static_key *key = &descriptor->key.dd_key_false.key;
    const struct jump_entry *entry = (void *)(key->type & ~JUMP_TYPE_MASK);
    if (!calls_can_be_diverted || key->type & JUMP_TYPE_LINKED)
        return KERNEL_NO_PROBE;
    /* Code that the compiler dropped, or that ran only at the start, prints nothing. */
    return !entry || is_gone(entry) || passes_descriptor(entry, descriptor) ? KERNEL_CAN_RECORD
                                                                            : KERNEL_PRINTS_ALONE;
}
#else
enum kernel_obstacle call_check(struct _ddebug *descriptor)
{
    return KERNEL_NO_PROBE;
}
#endif
