#include "tool/unwind/registers.h"

#include <elf.h>
#include <stdio.h>

enum { X86_64_CALL_WORD = 15, AARCH64_CALL = 8 };

unsigned register_count(uint32_t machine)
{
    if (machine == EM_X86_64)
        return X86_64_PC;
    return machine == EM_AARCH64 ? WAKE_CRASH_REGISTERS : 0;
}

const char *register_name(uint32_t machine, unsigned number, char name[REGISTER_NAME_SIZE])
{
    static const char *const x86_64[] = {"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp"};
    if (machine == EM_X86_64 && number < sizeof x86_64 / sizeof *x86_64)
        return x86_64[number];
    if (number == stack_register(machine))
        return "sp";
    snprintf(name, REGISTER_NAME_SIZE, "%c%u", machine == EM_X86_64 ? 'r' : 'x', (uint8_t)number);
    return name;
}

unsigned stack_register(uint32_t machine)
{
    return machine == EM_X86_64 ? WAKE_CRASH_X86_64_SP : WAKE_CRASH_AARCH64_SP;
}

void registers_read(struct snapshot_thread *thread, uint32_t machine, struct byte_cursor saved)
{
    /* Where struct user_regs_struct keeps each DWARF register. */
    static const uint8_t x86_64[] = {10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, 16};
    uint64_t words[WAKE_CRASH_REGISTERS + 1] = {0};
    memcpy(words, saved.next, saved.left < sizeof words ? saved.left : sizeof words);
    if (machine == EM_AARCH64) {
        memcpy(thread->registers, words, sizeof thread->registers);
        thread->pc = words[WAKE_CRASH_REGISTERS];
        thread->system_call = words[AARCH64_CALL];
        return;
    }
    for (size_t i = 0; i < sizeof x86_64; i++)
        thread->registers[i] = words[x86_64[i]];
    thread->pc = thread->registers[X86_64_PC];
    thread->system_call = words[X86_64_CALL_WORD];
}
