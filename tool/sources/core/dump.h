/* An ELF core of Linux, for a CPU of registers.h. Not libelf, which refuses what is cut short. */
#ifndef WAKE_TOOL_SOURCES_CORE_DUMP_H
#define WAKE_TOOL_SOURCES_CORE_DUMP_H

#include "tool/base/bytes.h"
#include "tool/sources/core/trace_pieces.h"
#include "tool/unwind/process_snapshot.h"

struct dump {
    struct process_snapshot snapshot;
    char name[17], command_line[81];
    bool by_debugger;    /* so the process may have run on */
    uint64_t whole_size; /* more than the file has, if it was cut */
    bool bad_notes;
    struct joined_trace trace;
};

bool dump_has_magic(struct byte_cursor file);
/* Where its last segment or table ends, or 0 if the file does not tell that yet. */
uint64_t dump_stated_size(int fd);

/* `file` is an untrusted mapping that outlives the dump. False for a core of another kind of
 * machine. */
bool dump_read(struct dump *dump, struct byte_cursor file);

#endif
