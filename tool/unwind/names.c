#include "tool/unwind/names.h"

#include <dwarf.h>
#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/buffer.h"
#include "tool/base/allocate.h"

enum { ORIGIN_STEPS_MAX = 8 };

/* NULL if it is not mangled. */
static const char *demangled(struct stacks *stacks, const char *symbol)
{
    char *plain = symbol ? cplus_demangle(symbol, DMGL_AUTO | DMGL_ANSI) : NULL;
    const char *name = stacks_text(stacks, plain);
    free(plain);
    return name;
}

const char *symbol_name(struct stacks *stacks, const char *symbol)
{
    if (!symbol)
        return NULL;
    char *bare = must_copy(symbol);
    bare[strcspn(bare, "@")] = '\0'; /* its version */
    const char *name = demangled(stacks, bare);
    name = name ? name : stacks_text(stacks, bare);
    free(bare);
    return name;
}

const char *function_symbol(Dwarf_Die *function)
{
    Dwarf_Attribute name;
    if (dwarf_attr_integrate(function, DW_AT_linkage_name, &name) ||
        dwarf_attr_integrate(function, DW_AT_MIPS_linkage_name, &name))
        return dwarf_formstring(&name);
    return dwarf_diename(function);
}

static Dwarf_Die declaration_of(Dwarf_Die die)
{
    Dwarf_Attribute link;
    for (int step = 0; step < ORIGIN_STEPS_MAX; step++) {
        Dwarf_Die origin;
        if ((!dwarf_attr(&die, DW_AT_abstract_origin, &link) &&
             !dwarf_attr(&die, DW_AT_specification, &link)) ||
            !dwarf_formref_die(&link, &origin))
            break;
        die = origin;
    }
    return die;
}

/*
 * Replaces `parent` with its child that is `die` or holds it. Entries lie in the order of a walk.
 */
static bool step_towards(Dwarf_Die *parent, const Dwarf_Die *die)
{
    Dwarf_Die next;
    if (dwarf_child(parent, &next) != 0 || next.addr > die->addr)
        return false;
    do
        *parent = next;
    while (dwarf_siblingof(parent, &next) == 0 && next.addr <= die->addr);
    return true;
}

static void add_qualifiers(struct wake_buffer *out, Dwarf_Die die)
{
    Dwarf_Die scope;
    if (!dwarf_diecu(&die, &scope, NULL, NULL))
        return;
    while (step_towards(&scope, &die) && scope.addr != die.addr) {
        int tag = dwarf_tag(&scope);
        const char *name = dwarf_diename(&scope);
        if (tag == DW_TAG_namespace && !name)
            name = "(anonymous namespace)";
        if (name && tag != DW_TAG_subprogram) {
            wake_buffer_add_text(out, name);
            wake_buffer_add_text(out, "::");
        }
    }
}

/* gcc gives a C++ function no symbol in DWARF if no other unit can call it. */
const char *function_name(struct stacks *stacks, Dwarf_Die *function)
{
    const char *name = demangled(stacks, function_symbol(function));
    if (name || !dwarf_diename(function))
        return name;
    WAKE_SCOPED_BUFFER whole = {0};
    add_qualifiers(&whole, declaration_of(*function));
    wake_buffer_add_text(&whole, dwarf_diename(function));
    return stacks_text(stacks, wake_buffer_text(&whole));
}
