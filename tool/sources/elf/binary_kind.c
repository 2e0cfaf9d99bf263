/* An executable or library that is not running: its sites, with the flags they start with. */
#include <gelf.h>
#include <stdlib.h>

#include "tool/model/program_file.h"

extern const struct target_kind binary_kind;

/* The file as it would lie in memory. */
struct loaded_view {
    const char *bytes;
    size_t size;
    Elf *elf;
    size_t segment_count;
};

static bool is_static_library(const unsigned char *head, size_t length)
{
    static const char magic[] = "!<arch>\n";
    return length >= strlen(magic) && memcmp(head, magic, strlen(magic)) == 0;
}

static bool recognise(const unsigned char *head, size_t length)
{
    const size_t type = offsetof(Elf64_Ehdr, e_type);
    if (length < type + sizeof(Elf64_Half) || memcmp(head, ELFMAG, SELFMAG) != 0)
        return is_static_library(head, length);
    return head[type + (head[EI_DATA] == ELFDATA2MSB)] != ET_CORE;
}

/* The string at an address, or NULL unless the file holds all of it. */
static const char *string_at(const struct loaded_view *view, uint64_t address)
{
    for (size_t i = 0; i < view->segment_count; i++) {
        GElf_Phdr copy;
        const GElf_Phdr *segment = gelf_getphdr(view->elf, (int)i, &copy);
        if (!segment)
            return NULL;
        uint64_t within = address - segment->p_vaddr;
        if (segment->p_type != PT_LOAD || within >= segment->p_filesz ||
            segment->p_offset > view->size || within >= view->size - segment->p_offset)
            continue;
        size_t offset = segment->p_offset + within;
        return memchr(view->bytes + offset, '\0', view->size - offset) ? view->bytes + offset
                                                                       : NULL;
    }
    return NULL;
}

static bool add_site(struct program_file *binary, const struct loaded_view *view,
                     const struct wake_site *row, uint64_t address)
{
#define STRING(field) \
    string_at(view, address + offsetof(struct wake_site, field) + (uint64_t)(int64_t)row->field)
    struct wake_site_info site = {
        .file = row->kind == WAKE_KIND_REMOVED_ ? STRING(format) : STRING(file),
        .func = STRING(func),
        .module = STRING(module),
        .format = STRING(format),
        .class_name = row->class_bit ? STRING(class_name) : "",
        .line = row->line,
        .level = row->level,
        .detail = row->detail,
        .class_bit = row->class_bit,
        .kind = row->kind,
        .full_func = STRING(signature),
        .letters = row->options & WAKE_ROW_BRACES_ ? STRING(class_name) : NULL,
    };
#undef STRING
    if (!site.file || !site.func || !site.module || !site.format || !site.class_name ||
        site.level > WAKE_LEVEL_TRACE || site.kind > WAKE_KIND_TEXT_)
        return false;
    struct wake_site_names names;
    wake_site_complete(&site, &names);
    site_table_intern(&binary->sites, &site, binary->path);
    return true;
}

static void add_rows(struct program_file *binary, const struct loaded_view *view,
                     const GElf_Shdr *section)
{
    struct wake_site row;
    if (section->sh_offset > view->size || section->sh_size > view->size - section->sh_offset) {
        report_damage(&binary->target, "its sites lie beyond its end");
        return;
    }
    if (section->sh_size % sizeof row)
        report_damage(&binary->target, "its last site is incomplete");
    for (size_t at = 0; at + sizeof row <= section->sh_size; at += sizeof row) {
        memcpy(&row, view->bytes + section->sh_offset + at, sizeof row);
        if (!add_site(binary, view, &row, section->sh_addr + at))
            report_damage(&binary->target, "the site at offset %zu makes no sense",
                          (size_t)section->sh_offset + at);
    }
}

/* Returns why the file cannot be used, or NULL. */
static const char *check_header(Elf *elf)
{
    GElf_Ehdr header;
    size_t sections = 0;
    if (elf_kind(elf) == ELF_K_AR || (gelf_getehdr(elf, &header) && header.e_type == ET_REL))
        return "is not linked yet; name a program or shared library that was built from it";
    if (!gelf_getehdr(elf, &header))
        return "its ELF header is damaged";
    if (header.e_ident[EI_DATA] != ELFDATA2LSB)
        return "is not for a little-endian machine, so it lists no sites";
    if (elf_getshdrnum(elf, &sections) != 0 || sections == 0)
        return header.e_shoff ? "is cut short: its section table is missing"
                              : "has no section table; run it, and name its pid";
    return NULL;
}

static const char *read_sections(struct program_file *binary, Elf *elf)
{
    const char *problem = check_header(elf);
    if (problem)
        return problem;
    struct loaded_view view = {.elf = elf};
    size_t names = 0;
    view.bytes = elf_rawfile(elf, &view.size);
    if (!view.bytes || !gelf_getphdr(elf, 0, &(GElf_Phdr){0}) ||
        elf_getphdrnum(elf, &view.segment_count) != 0 || elf_getshdrstrndx(elf, &names) != 0)
        return "its ELF headers are damaged";

    for (Elf_Scn *next = NULL; (next = elf_nextscn(elf, next));) {
        GElf_Shdr section;
        const char *name =
            gelf_getshdr(next, &section) ? elf_strptr(elf, names, section.sh_name) : NULL;
        if (name && strcmp(name, "wake_sites") == 0)
            return "was built with an older wakelog.h; rebuild it";
        if (!name || strcmp(name, "wake_rows") != 0)
            continue;
        if (section.sh_type == SHT_NOBITS)
            return "holds debug information only; name the binary itself";
        add_rows(binary, &view, &section);
    }
    return NULL;
}

static const char *read_sites(struct program_file *binary, int fd)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    const char *problem = elf ? read_sections(binary, elf) : elf_errmsg(-1);
    elf_end(elf);
    return problem;
}

static enum status open_binary(const char *path, int fd, struct target **target)
{
    return program_file_open(&binary_kind, read_sites, path, fd, target);
}

const struct target_kind binary_kind = {
    .noun = "an executable or library",
    .recognise = recognise,
    .size_max = UINT64_C(8) << 30,
    .open = open_binary,
    .close = program_file_close,
    .sites = program_file_sites,
};
