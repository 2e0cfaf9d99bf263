/* The registers of each CPU whose stacks can be unwound. */
#ifndef WAKE_TOOL_UNWIND_REGISTERS_H
#define WAKE_TOOL_UNWIND_REGISTERS_H

#include "tool/base/bytes.h"
#include "tool/unwind/process_snapshot.h"

enum { NO_REGISTER = UINT8_MAX, SAVED_WORDS_MAX = 40, REGISTER_NAME_SIZE = 8 };

/* Registers go by their DWARF numbers. */
struct cpu {
    const char *names;
    uint32_t machine; /* ELF's number */
    uint8_t word_size;
    uint8_t count; /* of the general registers, which are numbered from 0 */
    uint8_t stack, link, pc;
    /* The words in which Linux saves each, if they are not in order, and the system call. */
    uint8_t saved_pc, saved_call;
    const uint8_t *saved_at;
    struct {
        uint16_t call, other_call; /* a restart of it, or its form with 64-bit times */
        uint8_t arguments[4];
    } futex;
};

/* An unknown machine has no registers. */
const struct cpu *cpu_of(uint32_t machine);

static inline unsigned register_count(uint32_t machine)
{
    return cpu_of(machine)->count;
}

static inline unsigned stack_register(uint32_t machine)
{
    return cpu_of(machine)->stack;
}

const char *register_name(uint32_t machine, unsigned number, char name[REGISTER_NAME_SIZE]);

/* Takes `count` of the machine's words. */
bool take_machine_words(struct byte_cursor *in, uint32_t machine, uint64_t *words, size_t count);
/* The same from an address. False if not all of them are preserved. */
bool snapshot_peek_words(const struct process_snapshot *snapshot, uint64_t address, uint64_t *words,
                         size_t count);

/* `saved` is as Linux gives it, in a core's NT_PRSTATUS and to ptrace. */
void registers_read(struct snapshot_thread *thread, uint32_t machine, struct byte_cursor saved);

#endif
