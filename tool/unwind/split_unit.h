/* With split DWARF a program keeps only a skeleton of each unit. The rest is in a .dwo or .dwp. */
#ifndef WAKE_TOOL_UNWIND_SPLIT_UNIT_H
#define WAKE_TOOL_UNWIND_SPLIT_UNIT_H

#include "tool/unwind/modules.h"

/* All zero is one that is closed. */
struct split_unit {
    Dwarf_Die die;
    Dwarf *stand_in; /* which owns `die`; NULL if the module does */
};

/* The name of its .dwo file, or NULL if the unit is no skeleton. */
const char *split_unit_name(Dwarf_Die *unit);
/* False if no file has the skeleton's id. */
bool split_unit_open(struct split_unit *split, const struct module *module, Dwarf_Die *skeleton);
void split_unit_close(struct split_unit *split);

#endif
