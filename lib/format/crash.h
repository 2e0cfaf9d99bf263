/*
 * A caught crash, as a slot, an archive or a WAKE_BLOCK_CRASH of format 1 holds it:
 *
 *   struct wake_crash | stack_size bytes of stack | each object: struct wake_crash_object, its path
 *
 * The program does not unwind: that would run a parser and take the loader's lock inside a broken
 * process. It saves its registers and the top of its stack, and the command finds the frames there
 * as it does in a core. Every part is a multiple of 8 bytes long.
 */
#ifndef WAKE_FORMAT_CRASH_H
#define WAKE_FORMAT_CRASH_H

#include <stdint.h>

enum {
    WAKE_CRASH_REGISTERS = 32,
    WAKE_CRASH_PPC64_LINK = 13, /* that CPU saves its link register in place of r13 */
    WAKE_CRASH_STACK_MAX = 64 * 1024,
    WAKE_CRASH_BODY_MAX = 192 * 1024,
};

enum wake_crash_flag {
    /* It was about to go to the program's own handler, which may have recovered. */
    WAKE_CRASH_HANDLED = 1 << 0,
    /* The stack had no room left. */
    WAKE_CRASH_OVERFLOW = 1 << 1,
    /* Its limits let the process dump a core. */
    WAKE_CRASH_MAY_DUMP = 1 << 2,
};

/* What was arranged for a crash, so that `postmortem` does not advise it. */
enum wake_crash_setup { WAKE_SETUP_CATCHES = 1 << 0, WAKE_SETUP_MAY_DUMP = 1 << 1 };

struct wake_crash {
    int32_t signal, code;
    uint32_t pid, tid;
    uint64_t ns;
    uint64_t address; /* of the fault if `code` is positive, else the pid of the sender */
    uint32_t flags;
    uint32_t machine; /* as in ELF; 0 if the registers are not known */
    uint64_t pc;
    uint64_t registers[WAKE_CRASH_REGISTERS]; /* by DWARF number */
    uint64_t stack_address;
    uint32_t stack_size, object_count;
};

/* The executable comes first. */
struct wake_crash_object {
    uint64_t base;       /* what the loader added to its addresses */
    uint64_t start, end; /* as loaded */
    uint32_t path_size;  /* with terminator and padding; the executable's may be "" */
    uint32_t build_id_length;
    uint8_t build_id[32];
};

#endif
