/*
 * libdw opens a .dwo file only by the name in its skeleton, and cannot be told another. So a file
 * that lies elsewhere gets a stand-in: a skeleton like the real one, which names that file.
 */
#include "tool/unwind/split_unit.h"

#include <dwarf.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/format/site.h"
#include "tool/unwind/package.h"
#include "tool/unwind/sections.h"

struct unit_search {
    Dwarf_Die *skeleton;
    Dwarf_Half version;
    uint64_t id;
    const char *name;
    struct split_unit *found;
};

static Dwarf_Attribute *either_attribute(Dwarf_Die *die, unsigned name, unsigned older_name,
                                         Dwarf_Attribute *room)
{
    return dwarf_attr(die, name, room) ? room : dwarf_attr(die, older_name, room);
}

const char *split_unit_name(Dwarf_Die *unit)
{
    Dwarf_Attribute room;
    return dwarf_formstring(either_attribute(unit, DW_AT_dwo_name, DW_AT_GNU_dwo_name, &room));
}

static uint64_t number_of(Dwarf_Die *die, unsigned name, unsigned older_name)
{
    Dwarf_Attribute room;
    Dwarf_Word number = 0;
    return dwarf_formudata(either_attribute(die, name, older_name, &room), &number) ? 0 : number;
}

static void put_fixed(struct wake_buffer *out, uint64_t number, size_t size)
{
    put_bytes(out, &number, size);
}

static void put_unit_head(struct wake_buffer *info, const struct unit_search *search)
{
    put_fixed(info, 0, 4); /* its length */
    put_fixed(info, search->version, 2);
    if (search->version >= 5) {
        put_fixed(info, DW_UT_skeleton, 1);
        put_fixed(info, sizeof(uint64_t), 1);
        put_fixed(info, 0, 4); /* the offset of its abbreviations */
        put_fixed(info, search->id, 8);
    } else {
        put_fixed(info, 0, 4);
        put_fixed(info, sizeof(uint64_t), 1);
    }
}

static void put_stand_in(struct wake_buffer *info, struct wake_buffer *abbreviations,
                         const struct unit_search *search, const char *path)
{
    Dwarf_Die *real = search->skeleton;
    Dwarf_Addr base = 0;
    dwarf_lowpc(real, &base);
    const struct {
        uint64_t name, form, value, size;
    } attributes[] = {
        {DW_AT_GNU_dwo_id, DW_FORM_data8, search->id, 8},
        {DW_AT_low_pc, DW_FORM_addr, base, 8},
        {DW_AT_GNU_addr_base, DW_FORM_sec_offset,
         number_of(real, DW_AT_addr_base, DW_AT_GNU_addr_base), 4},
        {DW_AT_GNU_ranges_base, DW_FORM_sec_offset,
         number_of(real, DW_AT_rnglists_base, DW_AT_GNU_ranges_base), 4},
        {DW_AT_GNU_dwo_name, DW_FORM_string, 0, 0},
    };
    put_unit_head(info, search);
    put_number(info, 1);
    put_number(abbreviations, 1);
    put_number(abbreviations, search->version >= 5 ? DW_TAG_skeleton_unit : DW_TAG_compile_unit);
    put_number(abbreviations, DW_CHILDREN_no);
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        put_number(abbreviations, attributes[i].name);
        put_number(abbreviations, attributes[i].form);
        put_fixed(info, attributes[i].value, attributes[i].size);
    }
    put_fixed(abbreviations, 0, 3); /* the ends of both lists */
    put_text(info, path);
    uint32_t length = (uint32_t)(info->length - sizeof length);
    memcpy(info->data, &length, sizeof length);
}

/* libdw checks the id. */
static bool link_through_stand_in(const struct unit_search *search, const char *path)
{
    WAKE_SCOPED_BUFFER info = {0};
    WAKE_SCOPED_BUFFER abbreviations = {0};
    put_stand_in(&info, &abbreviations, search, path);
    Elf *program = dwarf_getelf(dwarf_cu_getdwarf(search->skeleton->cu));
    const struct named_section sections[] = {
        {".debug_info", {.next = (const uint8_t *)info.data, .left = info.length}},
        {".debug_abbrev",
         {.next = (const uint8_t *)abbreviations.data, .left = abbreviations.length}},
        section_named(program, ".debug_addr"),
        section_named(program, ".debug_ranges"),
    };
    int fd = sections_make_file(sections, sizeof sections / sizeof *sections);
    if (fd < 0)
        return false;
    struct split_unit *split = search->found;
    Dwarf_CU *unit = NULL;
    split->stand_in = dwarf_begin(fd, DWARF_C_READ);
    dwarf_get_units(split->stand_in, NULL, &unit, NULL, NULL, NULL, &split->die);
    elf_cntl(dwarf_getelf(split->stand_in), ELF_C_FDREAD);
    close(fd);
    if (!split->die.addr)
        split_unit_close(split);
    return split->die.addr;
}

static bool is_package(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".dwp") == 0;
}

static bool try_file(void *context, const char *path)
{
    const struct unit_search *search = context;
    char whole[PATH_MAX];
    struct stat status;
    bool may_fit =
        is_package(path) || strcmp(wake_base_name(path), wake_base_name(search->name)) == 0;
    if (!may_fit || !realpath(path, whole) || stat(whole, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (!is_package(path))
        return link_through_stand_in(search, whole);
    int fd = package_extract(whole, search->id);
    if (fd < 0)
        return false;
    snprintf(whole, sizeof whole, "/proc/self/fd/%d", fd);
    bool found = link_through_stand_in(search, whole);
    close(fd);
    return found;
}

__attribute__((format(printf, 2, 3))) static void try_path(struct unit_search *search,
                                                           const char *format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    if (length < PATH_MAX && !search->found->die.addr)
        try_file(search, path);
}

static void search_elsewhere(struct unit_search *search, const char *elsewhere, const char *program)
{
    Dwarf_Attribute room;
    const char *built_in = dwarf_formstring(dwarf_attr(search->skeleton, DW_AT_comp_dir, &room));
    try_path(search, "%s/%s", elsewhere, search->name);
    try_path(search, "%s/%s/%s", elsewhere, built_in ? built_in : "", search->name);
    try_path(search, "%s/usr/lib/debug/%s.dwp", elsewhere, program);
    if (!search->found->die.addr)
        binary_scan_folder(elsewhere, try_file, search);
}

bool split_unit_open(struct split_unit *split, const struct module *module, Dwarf_Die *skeleton)
{
    struct unit_search search = {
        .skeleton = skeleton, .name = split_unit_name(skeleton), .found = split};
    const char *program = module->object.path;
    const char *file = NULL;
    dwarf_cu_info(skeleton->cu, &search.version, NULL, NULL, &split->die, &search.id, NULL, NULL);
    dwfl_module_info(module->handle, NULL, NULL, NULL, NULL, NULL, &file, NULL);
    file = file ? file : program;
    try_path(&search, "%s.dwp", file);
    try_path(&search, "%.*s%s", (int)(wake_base_name(file) - file), file,
             wake_base_name(search.name));
    try_path(&search, "/usr/lib/debug/%s.dwp", program);
    if (module->all->search.elsewhere)
        search_elsewhere(&search, module->all->search.elsewhere, program);
    return split->die.addr;
}

void split_unit_close(struct split_unit *split)
{
    dwarf_end(split->stand_in);
    *split = (struct split_unit){0};
}
