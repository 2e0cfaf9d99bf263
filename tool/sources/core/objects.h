/* Which files a dumped process had loaded, and where. */
#ifndef WAKE_TOOL_SOURCES_CORE_OBJECTS_H
#define WAKE_TOOL_SOURCES_CORE_OBJECTS_H

#include "tool/base/bytes.h"
#include "tool/unwind/process_snapshot.h"

/* The bodies of NT_FILE and NT_AUXV. Either may be empty. */
struct object_notes {
    struct byte_cursor files, auxiliary;
};

/* The snapshot has its regions, sorted. */
void core_find_objects(struct process_snapshot *snapshot, const struct object_notes *notes);

#endif
