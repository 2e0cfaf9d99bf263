#include "tool/unwind/scopes.h"

#include <dwarf.h>

#include "tool/base/allocate.h"
#include "tool/base/tree.h"
#include "tool/unwind/split_unit.h"

struct die_range {
    uint64_t start, end;
    Dwarf_Die die;
};

struct range_table {
    uint64_t owner; /* the address of a module, or of a unit's entry */
    struct die_range *ranges;
    size_t count, capacity;
    struct split_unit split;
};

static void free_table(void *element)
{
    struct range_table *table = element;
    split_unit_close(&table->split);
    free(table->ranges);
    free(table);
}

void scope_index_free(struct scope_index *index)
{
    tdestroy(index->tables, free_table);
}

/* Code that the linker has dropped is left at address 0. */
static void add_ranges(struct range_table *table, Dwarf_Die *die)
{
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
        if (start == 0 || end <= start)
            continue;
        table->ranges =
            must_grow(table->ranges, &table->capacity, table->count + 1, sizeof *table->ranges);
        table->ranges[table->count++] = (struct die_range){start, end, *die};
    }
}

/* False if the entries are damaged. A function may lie inside any other, as a lambda does. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool add_functions(struct range_table *table, Dwarf_Die *parent, int depth)
{
    Dwarf_Die die;
    int result = depth < DIE_DEPTH_MAX ? dwarf_child(parent, &die) : -1;
    bool whole = true;
    for (; result == 0; result = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_subprogram)
            add_ranges(table, &die);
        if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_enumeration_type)
            whole &= add_functions(table, &die, depth + 1);
    }
    return whole && result > 0;
}

static void note_damage(const struct module *module)
{
    stacks_add_note(module->all->stacks,
                    "the debug information of %s is damaged, so names or lines may be missing",
                    module->object.path);
}

/* clang writes no .debug_aranges, on which libdw's own search depends. */
static void list_units(struct range_table *table, const struct module *module, Dwarf *dwarf)
{
    Dwarf_Die unit;
    int result = 0;
    for (Dwarf_CU *cu = NULL;
         (result = dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, NULL)) == 0;)
        add_ranges(table, &unit);
    if (result < 0 || table->count == 0)
        note_damage(module);
}

static void list_functions(struct range_table *table, const struct module *module, Dwarf_Die *unit)
{
    const char *name = split_unit_name(unit);
    bool is_split = name && split_unit_open(&table->split, module, unit);
    if (name && !is_split)
        stacks_add_note(module->all->stacks,
                        "%s is gone or does not match, so inlined calls in %s are not shown", name,
                        module->object.path);
    if (!add_functions(table, is_split ? &table->split.die : unit, 0))
        note_damage(module);
}

/* The units of a module if `unit` is NULL, else the functions of that unit. */
static struct range_table *table_of(struct scope_index *index, const struct module *module,
                                    Dwarf *dwarf, Dwarf_Die *unit)
{
    uint64_t owner = unit ? (uintptr_t)unit->addr : (uintptr_t)module;
    struct range_table *table = tree_find(&index->tables, &owner, by_first_number);
    if (table)
        return table;
    table = must_allocate(1, sizeof *table);
    table->owner = owner;
    if (unit)
        list_functions(table, module, unit);
    else
        list_units(table, module, dwarf);
    return tree_add(&index->tables, table, by_first_number);
}

static bool find_range(const struct range_table *table, Dwarf_Addr address, Dwarf_Die *die)
{
    for (size_t i = 0; i < table->count; i++) {
        if (table->ranges[i].start <= address && address < table->ranges[i].end) {
            *die = table->ranges[i].die;
            return true;
        }
    }
    return false;
}

/* Whether it found one. A block may have no addresses of its own, and still hold some. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool add_inlined(struct scopes *scopes, Dwarf_Die *parent, Dwarf_Addr address, int depth)
{
    Dwarf_Die die;
    int result =
        depth < DIE_DEPTH_MAX && scopes->count < SCOPES_MAX ? dwarf_child(parent, &die) : 1;
    for (; result == 0; result = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_inlined_subroutine && dwarf_haspc(&die, address) > 0) {
            scopes->functions[scopes->count++] = die;
            add_inlined(scopes, &die, address, depth + 1);
            return true;
        }
        bool is_block =
            tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
        if (is_block && add_inlined(scopes, &die, address, depth + 1))
            return true;
    }
    return false;
}

void scopes_at(struct scope_index *index, uint64_t address, struct scopes *scopes)
{
    struct module *module = modules_at(index->modules, address);
    *scopes = (struct scopes){.module = module};
    Dwarf *dwarf = module ? module_dwarf(module, &scopes->bias) : NULL;
    address -= scopes->bias;
    scopes->has_unit =
        dwarf && find_range(table_of(index, module, dwarf, NULL), address, &scopes->unit);
    if (scopes->has_unit &&
        find_range(table_of(index, module, dwarf, &scopes->unit), address, scopes->functions)) {
        scopes->count = 1;
        add_inlined(scopes, scopes->functions, address, 0);
    }
}

Dwarf_Addr function_entry(Dwarf_Die *function)
{
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    return dwarf_ranges(function, 0, &base, &start, &end) > 0 ? start : 0;
}
