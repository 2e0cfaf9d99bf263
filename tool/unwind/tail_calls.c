#include "tool/unwind/tail_calls.h"

#include <dwarf.h>
#include <string.h>

#include "tool/unwind/names.h"

enum { TAIL_STEPS_MAX = 64 };

struct call_site {
    uint64_t after; /* the address of the next instruction */
    bool is_jump;
    Dwarf_Die die;
    const struct scopes *scopes;
};

struct jump_search {
    struct scope_index *index;
    struct module *callee_module;
    uint64_t callee_entry, return_address;
    const char *callee_symbol; /* or NULL */
    struct tail_calls path, found;
    unsigned paths, steps;
    bool unsure; /* some jump leads to a place that is not known */
};

typedef void site_visitor(struct jump_search *search, struct call_site *site);

static uint64_t address_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Addr address = 0;
    return dwarf_formaddr(dwarf_attr(die, name, &attribute), &address) == 0 ? address : 0;
}

static struct call_site read_site(const struct scopes *scopes, Dwarf_Die *die)
{
    uint64_t after = address_of(die, DW_AT_call_return_pc);
    after = after ? after : address_of(die, DW_AT_low_pc);
    return (struct call_site){after + scopes->bias,
                              dwarf_hasattr(die, DW_AT_call_tail_call) ||
                                  dwarf_hasattr(die, DW_AT_GNU_tail_call),
                              *die, scopes};
}

// NOLINTNEXTLINE(misc-no-recursion)
static void visit_sites(struct jump_search *search, const struct scopes *scopes, Dwarf_Die *parent,
                        site_visitor *visit, int depth)
{
    Dwarf_Die die;
    int result = depth < DIE_DEPTH_MAX ? dwarf_child(parent, &die) : 1;
    for (; result == 0; result = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) {
            struct call_site site = read_site(scopes, &die);
            if (site.after != scopes->bias) /* as in gdb, a site must say where it ends */
                visit(search, &site);
        } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) {
            visit_sites(search, scopes, &die, visit, depth + 1);
        }
    }
}

static uint64_t find_symbol(const struct module *module, const char *name)
{
    for (int i = dwfl_module_getsymtab(module->handle); i-- > 1;) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        const char *found =
            dwfl_module_getsym_info(module->handle, i, &symbol, &address, NULL, NULL, NULL);
        size_t length = strlen(name);
        if (found && symbol.st_shndx != SHN_UNDEF && strncmp(found, name, length) == 0 &&
            (!found[length] || strncmp(found + length, "@@", 2) == 0))
            return address;
    }
    return 0;
}

/* The entry of the function that it calls; 0 if that is not known, as for a call by pointer. */
static uint64_t target_of(const struct jump_search *search, struct call_site *site)
{
    Dwarf_Attribute link;
    Dwarf_Die target;
    if ((!dwarf_attr(&site->die, DW_AT_call_origin, &link) &&
         !dwarf_attr(&site->die, DW_AT_abstract_origin, &link)) ||
        !dwarf_formref_die(&link, &target))
        return 0;
    if (function_entry(&target))
        return function_entry(&target) + site->scopes->bias;
    const char *symbol = function_symbol(&target);
    if (!symbol)
        return 0;
    if (search->callee_symbol && strcmp(symbol, search->callee_symbol) == 0)
        return search->callee_entry;
    uint64_t address = find_symbol(site->scopes->module, symbol);
    return address ? address : find_symbol(search->callee_module, symbol);
}

static void follow_jump(struct jump_search *search, struct call_site *site);

static void enter_target(struct jump_search *search, struct call_site *site)
{
    struct scopes scopes = {0};
    uint64_t entry = ++search->steps < TAIL_STEPS_MAX ? target_of(search, site) : 0;
    if (entry == search->callee_entry) {
        search->found = search->path;
        search->paths++;
        return;
    }
    if (entry)
        scopes_at(search->index, entry, &scopes);
    if (scopes.count)
        visit_sites(search, &scopes, scopes.functions, follow_jump, 0);
    else
        search->unsure = true;
}

static void follow_jump(struct jump_search *search, struct call_site *site)
{
    struct tail_calls *path = &search->path;
    if (!site->is_jump || search->unsure)
        return;
    for (size_t i = 0; i < path->count; i++)
        if (path->after[i] == site->after)
            return;
    search->unsure = path->count == TAIL_CALLS_MAX;
    if (search->unsure)
        return;
    path->after[path->count++] = site->after;
    enter_target(search, site);
    path->count--;
}

static void follow_call(struct jump_search *search, struct call_site *site)
{
    if (site->after == search->return_address && !site->is_jump)
        enter_target(search, site);
}

static bool describe_callee(struct jump_search *search, uint64_t callee)
{
    struct scopes scopes;
    GElf_Off offset = 0;
    GElf_Sym symbol;
    scopes_at(search->index, callee, &scopes);
    search->callee_module = scopes.module;
    if (scopes.count) {
        search->callee_symbol = function_symbol(scopes.functions);
        search->callee_entry = function_entry(scopes.functions) + scopes.bias;
    } else if (scopes.module) {
        search->callee_symbol =
            dwfl_module_addrinfo(scopes.module->handle, callee, &offset, &symbol, NULL, NULL, NULL);
        search->callee_entry = search->callee_symbol ? callee - offset : 0;
    }
    return search->callee_entry != 0;
}

struct tail_calls tail_calls_between(struct scope_index *index, uint64_t return_address,
                                     uint64_t callee)
{
    struct jump_search search = {.index = index, .return_address = return_address};
    struct scopes caller;
    scopes_at(index, return_address - 1, &caller);
    if (caller.count && describe_callee(&search, callee))
        visit_sites(&search, &caller, caller.functions, follow_call, 0);
    return search.paths == 1 && !search.unsure ? search.found : (struct tail_calls){0};
}
