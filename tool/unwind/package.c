#include "tool/unwind/package.h"

#include <fcntl.h>
#include <unistd.h>

#include "tool/unwind/sections.h"

enum { COLUMNS_MAX = 8, COLUMN_RANGE_LISTS = 8 };

struct index_head {
    uint32_t version, columns, rows, slots;
};

struct package_index {
    struct index_head head;
    struct byte_cursor ids, row_numbers, kinds, offsets, sizes;
};

static bool take_index(struct byte_cursor in, struct package_index *index)
{
    const struct index_head *head = &index->head;
    if (!take_copy(&in, &index->head, sizeof *head) || head->columns > COLUMNS_MAX)
        return false;
    uint64_t row_size = head->columns * sizeof(uint32_t);
    return take_part(&in, head->slots * sizeof(uint64_t), &index->ids) &&
           take_part(&in, head->slots * sizeof(uint32_t), &index->row_numbers) &&
           take_part(&in, row_size, &index->kinds) &&
           take_part(&in, head->rows * row_size, &index->offsets) &&
           take_part(&in, head->rows * row_size, &index->sizes);
}

static uint32_t number_at(struct byte_cursor table, uint64_t place)
{
    uint32_t number = 0;
    struct byte_cursor cell = cursor_part(table, place * sizeof number, sizeof number);
    return take_copy(&cell, &number, sizeof number) ? number : 0;
}

/* Counted from 1; 0 if the unit is not there. */
static uint32_t row_of(const struct package_index *index, uint64_t unit_id)
{
    struct byte_cursor ids = index->ids;
    for (uint64_t id = 0, slot = 0; take_copy(&ids, &id, sizeof id); slot++)
        if (id == unit_id)
            return number_at(index->row_numbers, slot);
    return 0;
}

/* NULL for those that stacks do not need. */
static const char *section_of(uint32_t kind, uint32_t version)
{
    static const char *const names[] = {[1] = ".debug_info.dwo",
                                        [3] = ".debug_abbrev.dwo",
                                        [4] = ".debug_line.dwo",
                                        [6] = ".debug_str_offsets.dwo"};
    if (kind == COLUMN_RANGE_LISTS && version == 5)
        return ".debug_rnglists.dwo";
    return kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

static int extract(Elf *elf, uint64_t unit_id)
{
    struct package_index index;
    bool has_index = take_index(section_named(elf, ".debug_cu_index").bytes, &index);
    uint64_t row = has_index ? row_of(&index, unit_id) : 0;
    if (!row)
        return -1;
    struct named_section sections[COLUMNS_MAX + 1] = {section_named(elf, ".debug_str.dwo")};
    size_t count = 1;
    for (uint32_t column = 0; column < index.head.columns; column++) {
        const char *name = section_of(number_at(index.kinds, column), index.head.version);
        uint64_t cell = (row - 1) * index.head.columns + column;
        if (name)
            sections[count++] = (struct named_section){
                name, cursor_part(section_named(elf, name).bytes, number_at(index.offsets, cell),
                                  number_at(index.sizes, cell))};
    }
    return sections_make_file(sections, count);
}

int package_extract(const char *path, uint64_t unit_id)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    int unit = extract(elf, unit_id);
    elf_end(elf);
    close(fd);
    return unit;
}
