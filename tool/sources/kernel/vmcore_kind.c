/* A vmcore: the trace of wakelog.ko, put together from the physical pages that its lists name. */
#include <elf.h>
#include <errno.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

#include "kernel/interface.h"
#include "tool/sources/kernel/vmcore.h"
#include "tool/sources/trace/trace.h"

extern const struct target_kind vmcore_kind;

enum { SCAN_BYTES = 1 << 20, TRACE_BYTES_MAX = 1 << 30 };

struct memory_dump {
    int fd;
    GElf_Phdr *ranges;
    size_t range_count;
    struct kernel_page_list *lists; /* of the newest trace */
    size_t list_count, list_capacity;
};

static bool has_prefix(const unsigned char *head, size_t length, const char *prefix)
{
    return length >= strlen(prefix) && memcmp(head, prefix, strlen(prefix)) == 0;
}

static bool is_compressed(const unsigned char *head, size_t length)
{
    return has_prefix(head, length, "KDUMP   ") || has_prefix(head, length, "makedumpfile");
}

/* Only a machine's dump gives physical addresses. */
bool vmcore_recognise(const unsigned char *head, size_t length)
{
    Elf64_Ehdr file;
    Elf64_Phdr range;
    if (length < sizeof file || !has_prefix(head, length, ELFMAG))
        return is_compressed(head, length);
    memcpy(&file, head, sizeof file);
    if (file.e_ident[EI_CLASS] != ELFCLASS64 || file.e_type != ET_CORE || file.e_phoff > length)
        return false;
    size_t count = (length - file.e_phoff) / sizeof range;
    for (size_t i = 0; i < count && i < file.e_phnum; i++) {
        memcpy(&range, head + file.e_phoff + i * sizeof range, sizeof range);
        if (range.p_type == PT_LOAD && range.p_paddr)
            return true;
    }
    return false;
}

static void read_ranges(struct memory_dump *dump)
{
    size_t capacity = 0;
    GElf_Phdr range;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(dump->fd, ELF_C_READ, NULL);
    for (int i = 0; elf && gelf_getphdr(elf, i, &range); i++) {
        if (range.p_type != PT_LOAD)
            continue;
        dump->ranges = must_grow(dump->ranges, &capacity, dump->range_count + 1, sizeof range);
        dump->ranges[dump->range_count++] = range;
    }
    elf_end(elf);
}

static bool is_sound(const struct kernel_page_list *list)
{
    return list->magic == KERNEL_PAGE_LIST_MAGIC &&
           list->checksum == kernel_page_list_checksum(list) &&
           list->page_size >= KERNEL_PAGE_LIST_SIZE && list->first < list->page_count &&
           list->page_count <= TRACE_BYTES_MAX / list->page_size;
}

/* RAM may still hold lists from before a warm reboot. */
static void consider_list(struct memory_dump *dump, const struct kernel_page_list *list)
{
    if (!is_sound(list))
        return;
    const struct kernel_page_list *known = dump->list_count ? dump->lists : list;
    bool is_same = list->trace_id == known->trace_id && list->page_size == known->page_size &&
                   list->page_count == known->page_count;
    if (!is_same && list->start_ns <= known->start_ns)
        return;
    dump->list_count = is_same ? dump->list_count : 0;
    for (size_t i = 0; i < dump->list_count; i++)
        if (dump->lists[i].first == list->first)
            return;
    dump->lists = must_grow(dump->lists, &dump->list_capacity, dump->list_count + 1, sizeof *list);
    dump->lists[dump->list_count++] = *list;
}

static void find_lists(struct memory_dump *dump, const GElf_Phdr *range)
{
    struct kernel_page_list *pages = must_allocate(1, SCAN_BYTES);
    for (uint64_t at = -range->p_paddr % sizeof *pages; at < range->p_filesz; at += SCAN_BYTES) {
        uint64_t wanted = range->p_filesz - at < SCAN_BYTES ? range->p_filesz - at : SCAN_BYTES;
        ssize_t got = pread(dump->fd, pages, wanted, (off_t)(range->p_offset + at));
        if (got <= 0)
            break;
        for (size_t i = 0; i < (size_t)got / sizeof *pages; i++)
            consider_list(dump, &pages[i]);
    }
    free(pages);
}

/* A page that makedumpfile left out for being zero is in a range, but not in the file. */
static bool read_page(const struct memory_dump *dump, uint64_t address, char *to, size_t size)
{
    for (const GElf_Phdr *range = dump->ranges; range < dump->ranges + dump->range_count; range++) {
        uint64_t at = address - range->p_paddr;
        if (at < range->p_memsz)
            return at >= range->p_filesz ||
                   pread(dump->fd, to, size, (off_t)(range->p_offset + at)) == (ssize_t)size;
    }
    return false;
}

/* Returns how many pages it found. */
static size_t gather_pages(const struct memory_dump *dump, char *bytes)
{
    size_t found = 0;
    for (const struct kernel_page_list *list = dump->lists; list < dump->lists + dump->list_count;
         list++)
        for (size_t i = 0; i < KERNEL_PAGES_PER_LIST && list->first + i < list->page_count; i++)
            found += read_page(dump, list->addresses[i],
                               bytes + (list->first + i) * list->page_size, list->page_size);
    return found;
}

static enum status open_trace(const struct memory_dump *dump, const char *path,
                              struct target **target)
{
    if (!dump->list_count)
        return report(STATUS_NO_MATCH,
                      "%s: this vmcore holds no trace; wakelog.ko was not loaded, or the dump is "
                      "cut short",
                      path);
    size_t count = dump->lists->page_count, size = count * dump->lists->page_size;
    char *bytes = must_allocate(1, size + WAKE_HEADERS_SIZE);
    size_t found = gather_pages(dump, bytes);
    if (!wake_is_trace_magic(bytes)) {
        free(bytes);
        return report(STATUS_DAMAGED,
                      "%s: this vmcore lacks the start of the trace; if that lay in reserved RAM, "
                      "read kernel:previous",
                      path);
    }
    ((struct wake_header_extra *)(void *)(bytes + sizeof(struct wake_header)))->unended = 0;
    enum status status = trace_open_allocated(path, bytes, size, target);
    if (status == STATUS_DONE && found < count)
        report_damage(*target, "%zu of the trace's %zu pages are not in it", count - found, count);
    return status;
}

static enum status open_vmcore(const char *path, int fd, struct target **target)
{
    struct memory_dump dump = {.fd = fd};
    read_ranges(&dump);
    for (size_t i = 0; i < dump.range_count; i++)
        find_lists(&dump, &dump.ranges[i]);
    enum status status =
        dump.range_count
            ? open_trace(&dump, path, target)
            : report(STATUS_REFUSED,
                     "%s: this vmcore is compressed or damaged; wakelog reads the ELF form, as in "
                     "/proc/vmcore or from `makedumpfile -E`",
                     path);
    free(dump.ranges);
    free(dump.lists);
    close(fd);
    return status;
}

/* What it opens is a trace. */
const struct target_kind vmcore_kind = {
    .noun = "a vmcore",
    .recognise = vmcore_recognise,
    .open = open_vmcore,
};
