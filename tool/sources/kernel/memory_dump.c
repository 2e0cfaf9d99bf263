/*
 * A packed dump is, in blocks of a page: a header, a second header, a bitmap of the machine's pages
 * and one of the dumped pages. Then come an entry for each dumped page, and the pages, each packed
 * by itself. Only the layout of a 64-bit little-endian machine is read, as wakelog.ko has no other.
 */
#include "tool/sources/kernel/memory_dump.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "tool/base/allocate.h"

enum { PACKED_BY_ZLIB = 0x1, PACKED_BY_LZO = 0x2, PACKED_BY_SNAPPY = 0x4, PACKED_BY_ZSTD = 0x20 };
enum { DUMP_PAGE_MIN = 1 << 12, DUMP_PAGE_MAX = 1 << 18 };

struct packed_header {
    char magic[8];
    uint32_t version;
    char system_names[6 * 65];
    uint64_t time[2];
    uint32_t packing, page_size, second_header_blocks, bitmap_blocks;
};

struct second_header {
    uint64_t kernel_address;
    uint32_t dump_level, is_split;
};

struct page_entry {
    uint64_t offset;
    uint32_t size, packing;
    uint64_t page_flags;
};

static void add_range(struct memory_dump *dump, struct memory_range range)
{
    dump->ranges =
        must_grow(dump->ranges, &dump->range_capacity, dump->range_count + 1, sizeof range);
    dump->ranges[dump->range_count++] = range;
}

static const char *open_elf(struct memory_dump *dump)
{
    GElf_Phdr part;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(dump->file.fd, ELF_C_READ, NULL);
    for (int i = 0; elf && gelf_getphdr(elf, i, &part); i++)
        if (part.p_type == PT_LOAD)
            add_range(dump, (struct memory_range){part.p_paddr, part.p_memsz, part.p_filesz,
                                                  part.p_offset});
    elf_end(elf);
    return dump->range_count ? NULL : "is damaged: it lists no memory";
}

static void add_packed_page(struct memory_dump *dump, uint64_t address, uint64_t entry)
{
    struct memory_range *last = dump->range_count ? &dump->ranges[dump->range_count - 1] : NULL;
    if (last && last->address + last->size == address)
        last->stored_size = last->size += dump->packed_page_size;
    else
        add_range(dump, (struct memory_range){address, dump->packed_page_size,
                                              dump->packed_page_size, entry});
}

static void read_bitmap(struct memory_dump *dump, uint64_t start, uint64_t size)
{
    size_t step = dump->packed_page_size;
    uint64_t entry = start + size;
    for (uint64_t done = 0; done < size && entry < 2 * dump->file.stored_size; done += step) {
        size_t length = size - done < step ? size - done : step;
        dump_file_read(&dump->file, start + done, dump->page, length);
        for (uint64_t bit = 0; bit < length * 8; bit++) {
            if (!(dump->page[bit / 8] & 1 << bit % 8))
                continue;
            add_packed_page(dump, (done * 8 + bit) * step, entry);
            entry += sizeof(struct page_entry);
        }
    }
}

static const char *open_packed(struct memory_dump *dump, const struct packed_header *header)
{
    struct second_header second;
    uint64_t page = header->page_size, bitmap_size = header->bitmap_blocks * page / 2;
    if (page < DUMP_PAGE_MIN || page > DUMP_PAGE_MAX || (page & (page - 1)) ||
        bitmap_size > dump->file.stored_size ||
        !dump_file_read(&dump->file, page, &second, sizeof second))
        return "is cut short or damaged, or is not of a 64-bit little-endian machine";
    if (second.is_split)
        return "is one part of several; join them with `makedumpfile --reassemble`";
    if (header->packing & (PACKED_BY_LZO | PACKED_BY_SNAPPY))
        return dump->file.is_flattened
                   ? "is packed with LZO or Snappy; repack it with `makedumpfile -R PLAIN <THIS` "
                     "and `makedumpfile -c PLAIN NEW`"
                   : "is packed with LZO or Snappy; repack it with `makedumpfile -c THIS NEW`";
    dump->packed_page_size = page;
    dump->packed = must_allocate(1, page);
    dump->page = must_allocate(1, page);
    read_bitmap(dump, (1 + (uint64_t)header->second_header_blocks) * page + bitmap_size,
                bitmap_size);
    return NULL;
}

const char *memory_dump_open(struct memory_dump *dump, int fd)
{
    struct packed_header header;
    *dump = (struct memory_dump){0};
    dump_file_open(&dump->file, fd);
    dump_file_read(&dump->file, 0, &header, sizeof header);
    if (memcmp(header.magic, PACKED_DUMP_MAGIC, sizeof header.magic) == 0)
        return open_packed(dump, &header);
    if (!dump->file.is_flattened)
        return open_elf(dump);
    return memcmp(header.magic, ELFMAG, SELFMAG) == 0
               ? "is a flattened ELF file; make it a plain one with `makedumpfile -R NEW <THIS`"
               : "is cut short or damaged";
}

void memory_dump_close(struct memory_dump *dump)
{
    dump_file_close(&dump->file);
    free(dump->ranges);
    free(dump->packed);
    free(dump->page);
}

/* Fills at least `wanted` bytes of `dump->page`. A search looks at few, and zlib can stop there. */
static bool unpack_page(struct memory_dump *dump, uint64_t entry_offset, size_t wanted)
{
    struct page_entry entry;
    size_t size = dump->packed_page_size;
    if (!dump_file_read(&dump->file, entry_offset, &entry, sizeof entry) || entry.size > size)
        return false;
    if (!entry.packing)
        return entry.size == size && dump_file_read(&dump->file, entry.offset, dump->page, wanted);
    if (!dump_file_read(&dump->file, entry.offset, dump->packed, entry.size))
        return false;
    if (entry.packing == PACKED_BY_ZSTD)
        return ZSTD_decompress(dump->page, size, dump->packed, entry.size) == size;
    uLongf got = wanted;
    int result = uncompress((Bytef *)dump->page, &got, (const Bytef *)dump->packed, entry.size);
    return got == wanted && (result == Z_OK || (result == Z_BUF_ERROR && wanted < size));
}

bool memory_range_read(struct memory_dump *dump, const struct memory_range *range, uint64_t at,
                       void *to, size_t size)
{
    size_t page = dump->packed_page_size;
    if (at >= range->stored_size) {
        memset(to, 0, size);
        return true;
    }
    if (!page)
        return dump_file_read(&dump->file, range->offset + at, to, size);
    size_t skipped = at % page;
    if (size > page - skipped ||
        !unpack_page(dump, range->offset + at / page * sizeof(struct page_entry), skipped + size))
        return false;
    memcpy(to, dump->page + skipped, size);
    return true;
}

static int compare_to_range(const void *address, const void *element)
{
    const struct memory_range *range = element;
    uint64_t wanted = *(const uint64_t *)address;
    return wanted < range->address ? -1 : wanted - range->address >= range->size;
}

/* A packed dump has many ranges, in order. Those of an ELF dump may overlap. */
static const struct memory_range *find_range(const struct memory_dump *dump, uint64_t address)
{
    if (dump->packed_page_size && dump->range_count)
        return bsearch(&address, dump->ranges, dump->range_count, sizeof *dump->ranges,
                       compare_to_range);
    for (size_t i = 0; i < dump->range_count; i++)
        if (compare_to_range(&address, &dump->ranges[i]) == 0)
            return &dump->ranges[i];
    return NULL;
}

bool memory_dump_read(struct memory_dump *dump, uint64_t address, void *to, size_t size)
{
    const struct memory_range *range = find_range(dump, address);
    return range && memory_range_read(dump, range, address - range->address, to, size);
}
