#include "tool/unwind/registers.h"

#include <elf.h>
#include <stdio.h>

static const struct cpu cpus[] = {
    {.machine = EM_X86_64,
     .word_size = 8,
     .count = 16,
     .stack = 7,
     .link = NO_REGISTER,
     .pc = 16,
     .names = "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15",
     .saved_at = (const uint8_t[]){10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0},
     .saved_pc = 16,
     .saved_call = 15,
     .futex = {202, 219, {5, 4, 1, 10}}},
    {.machine = EM_386,
     .word_size = 4,
     .count = 8,
     .stack = 4,
     .link = NO_REGISTER,
     .pc = 8,
     .names = "eax ecx edx ebx esp ebp esi edi",
     .saved_at = (const uint8_t[]){6, 1, 2, 0, 15, 5, 3, 4},
     .saved_pc = 12,
     .saved_call = 11,
     .futex = {240, 422, {3, 1, 2, 6}}},
    {.machine = EM_AARCH64,
     .word_size = 8,
     .count = 32,
     .stack = 31,
     .link = 30,
     .pc = NO_REGISTER,
     .names = "x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15 x16 x17 x18 x19 x20 x21 x22 "
              "x23 x24 x25 x26 x27 x28 x29 x30 sp",
     .saved_pc = 32,
     .saved_call = 8,
     .futex = {98, 128, {0, 1, 2, 3}}},
    {.machine = EM_ARM,
     .word_size = 4,
     .count = 15,
     .stack = 13,
     .link = 14,
     .pc = 15,
     .names = "r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 sp lr",
     .saved_pc = 15,
     .saved_call = 7,
     .futex = {240, 422, {0, 1, 2, 3}}},
    {.machine = EM_PPC64,
     .word_size = 8,
     .count = 32,
     .stack = 1,
     .link = WAKE_CRASH_PPC64_LINK,
     .pc = NO_REGISTER,
     .names = "r0 sp r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 lr r14 r15 r16 r17 r18 r19 r20 r21 r22 "
              "r23 r24 r25 r26 r27 r28 r29 r30 r31",
     .saved_at = (const uint8_t[]){0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 36, 14, 15,
                                   16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
     .saved_pc = 32,
     .saved_call = 0,
     .futex = {221, 221, {3, 4, 5, 6}}},
    {.machine = EM_RISCV,
     .word_size = 8,
     .count = 32,
     .stack = 2,
     .link = 1,
     .pc = NO_REGISTER,
     .names = "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 "
              "s10 s11 t3 t4 t5 t6",
     .saved_pc = 0,
     .saved_call = 17,
     .futex = {98, 128, {10, 11, 12, 13}}},
};

const struct cpu *cpu_of(uint32_t machine)
{
    static const struct cpu unknown = {.word_size = 8, .futex = {UINT16_MAX, UINT16_MAX, {0}}};
    for (size_t i = 0; i < sizeof cpus / sizeof *cpus; i++)
        if (cpus[i].machine == machine)
            return &cpus[i];
    return &unknown;
}

const char *register_name(uint32_t machine, unsigned number, char name[REGISTER_NAME_SIZE])
{
    const char *names = cpu_of(machine)->names;
    while (number-- > 0)
        names = strchr(names, ' ') + 1;
    snprintf(name, REGISTER_NAME_SIZE, "%.*s", (int)strcspn(names, " "), names);
    return name;
}

bool take_machine_words(struct byte_cursor *in, uint32_t machine, uint64_t *words, size_t count)
{
    size_t size = cpu_of(machine)->word_size;
    const uint8_t *bytes = take_bytes(in, count * size);
    for (size_t i = 0; bytes && i < count; i++) {
        words[i] = 0;
        memcpy(&words[i], bytes + i * size, size);
    }
    return bytes != NULL;
}

bool snapshot_peek_words(const struct process_snapshot *snapshot, uint64_t address, uint64_t *words,
                         size_t count)
{
    struct snapshot_region region = snapshot_memory(snapshot, address);
    return region.bytes &&
           take_machine_words(&(struct byte_cursor){.next = region.bytes, .left = region.size},
                              snapshot->machine, words, count);
}

void registers_read(struct snapshot_thread *thread, uint32_t machine, struct byte_cursor saved)
{
    const struct cpu *cpu = cpu_of(machine);
    uint64_t words[SAVED_WORDS_MAX] = {0};
    for (size_t i = 0; i < SAVED_WORDS_MAX && take_machine_words(&saved, machine, &words[i], 1);
         i++)
        continue;
    for (unsigned number = 0; number < cpu->count; number++) {
        unsigned at = cpu->saved_at ? cpu->saved_at[number] : number;
        thread->registers[number] = at == cpu->saved_pc ? 0 : words[at];
    }
    thread->pc = words[cpu->saved_pc];
    thread->system_call = words[cpu->saved_call];
}
