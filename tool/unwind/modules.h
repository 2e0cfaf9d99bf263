/* The objects of a process as libdw's modules. A file is opened only once a frame needs it. */
#ifndef WAKE_TOOL_UNWIND_MODULES_H
#define WAKE_TOOL_UNWIND_MODULES_H

#include <elfutils/libdwfl.h>

#include "tool/unwind/binary.h"

struct module {
    struct snapshot_object object;
    struct modules *all;
    Dwfl_Module *handle; /* NULL if its addresses make no sense */
    bool has_tables;     /* its own file was found */
    bool has_dwarf;      /* so if libdw gives none, that is damaged */
    char *image;         /* of an object that has no file */
    size_t image_size;
};

struct modules {
    Dwfl *dwfl; /* NULL if there was no memory */
    struct module *items;
    size_t count;
    struct binary_search search;
    struct stacks *stacks; /* takes the notes on missing and damaged files */
};

/* Copies what it needs of the snapshot. */
struct modules *modules_open(const struct process_snapshot *snapshot,
                             const struct binary_search *search, struct stacks *stacks);
void modules_close(struct modules *modules);

/* Whether that snapshot has the same objects at the same addresses, as after a fork. */
bool modules_fit(const struct modules *modules, const struct process_snapshot *snapshot);
/* NULL if there is none. */
struct module *modules_at(const struct modules *modules, uint64_t address);
/* NULL if it has no debug information, after a note if that is from damage. */
Dwarf *module_dwarf(struct module *module, Dwarf_Addr *bias);

#endif
