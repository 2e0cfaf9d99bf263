/*
 * Finding the functions at an address in DWARF. libdw's dwarf_getscopes misses functions inside
 * namespaces, in split units, and those inlined from another unit, as link-time optimisation does.
 */
#ifndef WAKE_TOOL_UNWIND_SCOPES_H
#define WAKE_TOOL_UNWIND_SCOPES_H

#include "tool/unwind/modules.h"

enum { SCOPES_MAX = 64, DIE_DEPTH_MAX = 128 }; /* damaged entries may nest without end */

struct scopes {
    struct module *module; /* NULL if no object is at the address */
    Dwarf_Addr bias;       /* what the loader added to the addresses in DWARF */
    bool has_unit;
    Dwarf_Die unit;                  /* the one with the table of lines */
    Dwarf_Die functions[SCOPES_MAX]; /* the real one, then each that is inlined in the last */
    size_t count;
};

/* The index keeps the ranges of each module's units and each unit's functions, once seen. */
struct scope_index {
    struct modules *modules;
    void *tables;
};

void scope_index_free(struct scope_index *index);
void scopes_at(struct scope_index *index, uint64_t address, struct scopes *scopes);

/* Where the function is entered, as in DWARF; 0 if it has no code. */
Dwarf_Addr function_entry(Dwarf_Die *function);

#endif
