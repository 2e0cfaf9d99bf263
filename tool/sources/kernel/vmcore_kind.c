/* A vmcore: the trace of wakelog.ko, put together from the physical pages that its lists name. */
#include <elf.h>
#include <stdlib.h>

#include "kernel/interface.h"
#include "tool/sources/kernel/memory_dump.h"
#include "tool/sources/kernel/vmcore.h"
#include "tool/sources/trace/trace.h"

extern const struct target_kind vmcore_kind;

enum { TRACE_BYTES_MAX = 1 << 30 };

struct vmcore {
    struct memory_dump memory;
    struct kernel_page_list *lists; /* of the newest trace */
    size_t list_count, list_capacity;
};

static bool has_prefix(const unsigned char *head, size_t length, const char *prefix)
{
    return length >= strlen(prefix) && memcmp(head, prefix, strlen(prefix)) == 0;
}

static bool is_of_makedumpfile(const unsigned char *head, size_t length)
{
    return has_prefix(head, length, PACKED_DUMP_MAGIC) ||
           has_prefix(head, length, DUMP_FILE_FLATTENED_MAGIC);
}

/* Only a machine's dump gives physical addresses. */
bool vmcore_recognise(const unsigned char *head, size_t length)
{
    Elf64_Ehdr file;
    Elf64_Phdr range;
    if (length < sizeof file || !has_prefix(head, length, ELFMAG))
        return is_of_makedumpfile(head, length);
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

static bool is_sound(const struct kernel_page_list *list)
{
    return list->magic == KERNEL_PAGE_LIST_MAGIC &&
           list->checksum == kernel_page_list_checksum(list) &&
           list->page_size >= KERNEL_PAGE_LIST_SIZE && list->first < list->page_count &&
           list->page_count <= TRACE_BYTES_MAX / list->page_size;
}

/* RAM may still hold lists from before a warm reboot. */
static void consider_list(struct vmcore *dump, const struct kernel_page_list *list)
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

static void find_lists(struct vmcore *dump, const struct memory_range *range)
{
    struct kernel_page_list list;
    uint64_t size = range->stored_size;
    /* An ELF dump that is cut short ends here. A damaged one must not make the search endless. */
    if (!dump->memory.packed_page_size && size > dump->memory.file.stored_size)
        size = dump->memory.file.stored_size;
    for (uint64_t at = -range->address % sizeof list; at < size; at += sizeof list)
        if (memory_range_read(&dump->memory, range, at, &list.magic, sizeof list.magic) &&
            list.magic == KERNEL_PAGE_LIST_MAGIC &&
            memory_range_read(&dump->memory, range, at, &list, sizeof list))
            consider_list(dump, &list);
}

/* Returns how many pages it found. */
static size_t gather_pages(struct vmcore *dump, char *bytes)
{
    size_t found = 0;
    for (const struct kernel_page_list *list = dump->lists; list < dump->lists + dump->list_count;
         list++)
        for (size_t i = 0; i < KERNEL_PAGES_PER_LIST && list->first + i < list->page_count; i++)
            found += memory_dump_read(&dump->memory, list->addresses[i],
                                      bytes + (list->first + i) * list->page_size, list->page_size);
    return found;
}

static enum status open_trace(struct vmcore *dump, const char *path, struct target **target)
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
                      "%s: this vmcore lacks the start of the trace; it is cut short, or the trace "
                      "lay in reserved RAM, where kernel:previous reads it",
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
    struct vmcore dump = {0};
    const char *flaw = memory_dump_open(&dump.memory, fd);
    for (size_t i = 0; i < dump.memory.range_count; i++)
        find_lists(&dump, &dump.memory.ranges[i]);
    enum status status = flaw ? report(STATUS_REFUSED, "%s: this vmcore %s", path, flaw)
                              : open_trace(&dump, path, target);
    memory_dump_close(&dump.memory);
    free(dump.lists);
    return status;
}

/* What it opens is a trace. */
const struct target_kind vmcore_kind = {
    .noun = "a vmcore",
    .recognise = vmcore_recognise,
    .open = open_vmcore,
};
