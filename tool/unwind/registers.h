/* The registers of each CPU whose stacks can be unwound. */
#ifndef WAKE_TOOL_UNWIND_REGISTERS_H
#define WAKE_TOOL_UNWIND_REGISTERS_H

#include "tool/base/bytes.h"
#include "tool/unwind/process_snapshot.h"

enum { X86_64_PC = 16, AARCH64_LINK = 30, REGISTER_NAME_SIZE = 8 };

/* How many DWARF numbers, from 0, name a general register. 0 for an unknown machine. */
unsigned register_count(uint32_t machine);
const char *register_name(uint32_t machine, unsigned number, char name[REGISTER_NAME_SIZE]);
unsigned stack_register(uint32_t machine);

/* `saved` is as Linux gives it, in a core's NT_PRSTATUS and to ptrace. */
void registers_read(struct snapshot_thread *thread, uint32_t machine, struct byte_cursor saved);

#endif
