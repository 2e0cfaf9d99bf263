#define pr_fmt(format) KBUILD_MODNAME ": " format

#include "kernel/memory.h"

#include <linux/crash_dump.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/io.h>
#include <linux/ioport.h>
#include <linux/libnvdimm.h>
#include <linux/mm.h>
#include <linux/random.h>
#include <linux/sizes.h>
#include <linux/utsname.h>
#include <linux/uuid.h>
#include <linux/vmalloc.h>

#include "kernel/interface.h"
#include "lib/format/clock.h"

enum { TRACE_SIZE_MIN = SZ_4M, TRACE_SIZE_MAX = SZ_1G, BACK_HEAP_MAX = 2400 * SZ_1K };

struct trace_memory trace_memory;

/* Leaves "" if the file cannot be read. */
static void read_setting(const char *path, char *text, size_t size)
{
    struct file *file = filp_open(path, O_RDONLY, 0);
    loff_t position = 0;
    memset(text, 0, size);
    if (IS_ERR(file))
        return;
    kernel_read(file, text, size - 1, &position);
    fput(file);
}

static void read_boot_id(uint8_t id[WAKE_BOOT_ID_SIZE])
{
    char text[UUID_STRING_LEN + 2];
    uuid_t parsed = {};
    read_setting("/proc/sys/kernel/random/boot_id", text, sizeof text);
    uuid_parse(text, &parsed);
    export_uuid(id, &parsed);
}

/*
 * As programs choose theirs, or the two could not be merged by it. "tsc-early" will become "tsc".
 */
static uint32_t choose_counter(void)
{
    char source[32];
    read_setting("/sys/devices/system/clocksource/clocksource0/current_clocksource", source,
                 sizeof source);
    return WAKE_HAS_CYCLES && strstarts(source, WAKE_CYCLES_SOURCE) ? WAKE_COUNTER_CYCLES
                                                                    : WAKE_COUNTER_MONOTONIC;
}

static struct wake_header_extra *extra_of(struct wake_header *header)
{
    return (void *)(header + 1);
}

/* Anything else is in use, by the kernel or by a device. */
static bool is_reserved(phys_addr_t address, size_t size)
{
    return PAGE_ALIGNED(address) &&
           region_intersects(address, size, IORESOURCE_SYSTEM_RAM, IORES_DESC_NONE) ==
               REGION_DISJOINT &&
           region_intersects(address, size, IORESOURCE_MEM, IORES_DESC_RESERVED) ==
               REGION_INTERSECTS;
}

/* Fails if a trace that could still be read would be lost. */
static int keep_previous(struct wake_header *left, phys_addr_t address, const uint8_t *boot_id)
{
    size_t size = left->identity.geometry.file_size;
    if (wake_identity_check(&left->identity) != WAKE_IDENTITY_GOOD || size < WAKE_HEADERS_SIZE ||
        !memcmp(extra_of(left)->boot_id, boot_id, WAKE_BOOT_ID_SIZE) || !is_reserved(address, size))
        return 0;
    if (size > trace_memory.size) {
        pr_err("the last boot's trace is larger, and would be lost; load with size=%zuM\n",
               DIV_ROUND_UP(size, SZ_1M));
        return -EINVAL;
    }
    trace_memory.previous = vmalloc_user(size);
    if (!trace_memory.previous)
        return -ENOMEM;
    memcpy(trace_memory.previous, left, size);
    extra_of(trace_memory.previous)->unended = 0;
    trace_memory.previous_size = size;
    return 0;
}

static void unmap_reserved(void *memory, phys_addr_t address, size_t size)
{
    memunmap(memory);
    release_mem_region(address, size);
}

static void *map_reserved(phys_addr_t address, size_t size, const uint8_t *boot_id)
{
    if (!is_reserved(address, size)) {
        pr_err("%zu bytes at %pa are not reserved pages; boot with memmap=%zuK$%#llx\n", size,
               &address, size / SZ_1K, (u64)address);
        return ERR_PTR(-EINVAL);
    }
    if (!request_mem_region(address, size, KBUILD_MODNAME)) {
        pr_err("%zu bytes at %pa are in use; /proc/iomem says by what\n", size, &address);
        return ERR_PTR(-EBUSY);
    }
    void *memory = memremap(address, size, MEMREMAP_WB);
    int error = memory ? keep_previous(memory, address, boot_id) : -ENOMEM;
    if (!error)
        return memory;
    unmap_reserved(memory, address, size);
    return ERR_PTR(error);
}

/* A kdump kernel leaves reserved RAM as the panic did, for the boot that follows it. */
static void *take_memory(phys_addr_t address, size_t size, const uint8_t *boot_id)
{
    if (address) {
        void *reserved = map_reserved(address, size, boot_id);
        if (IS_ERR(reserved))
            return reserved;
        if (!is_kdump_kernel()) {
            trace_memory.address = address;
            return memset(reserved, 0, size);
        }
        unmap_reserved(reserved, address, size);
    }
    return vmalloc_user(trace_memory.image.first_size);
}

static bool lay_out(struct wake_image *image, size_t size)
{
    uint64_t heap = min_t(uint64_t, size / 4, BACK_HEAP_MAX);
    /* The tables take about a fifth of what is left beside the two heaps and the notices. */
    uint64_t pool = (size - heap - SZ_1M - SZ_512K) / 5 * 4;
    if (!wake_geometry_plan(&image->geometry, pool, heap, size))
        return false;
    image->size = image->first_size = image->geometry.file_size;
    return true;
}

static void write_header(struct wake_image *image, const uint8_t *boot_id)
{
    struct wake_header *header = image->header;
    struct wake_identity *identity = &header->identity;
    struct wake_header_extra *extra = wake_extra(image);
    identity->geometry = image->geometry;
    identity->counter_kind = image->counter_kind = choose_counter();
    identity->start_ns = wake_clock_now(image).ns;
    header->active_ns = identity->start_ns;
    identity->id = extra->run_id = get_random_u64();
    strscpy(identity->name, "kernel", sizeof identity->name);
    strscpy(identity->host, init_utsname()->nodename, sizeof identity->host);
    strscpy(header->output, "/dev/kmsg", sizeof header->output);
    memcpy(extra->boot_id, boot_id, sizeof extra->boot_id);
    extra->life_sign.kind = WAKE_SIGN_KERNEL;
    extra->start_uptime = wake_boot_ns();
    extra->unended = 1;
    wake_identity_seal(identity);
}

static size_t page_lists_size(void)
{
    return DIV_ROUND_UP(trace_memory.image.first_size / PAGE_SIZE, KERNEL_PAGES_PER_LIST) *
           sizeof(struct kernel_page_list);
}

static uint64_t address_of_page(size_t page)
{
    if (trace_memory.address)
        return trace_memory.address + page * PAGE_SIZE;
    return PFN_PHYS(vmalloc_to_pfn((char *)trace_memory.image.header + page * PAGE_SIZE));
}

static void fill_page_lists(const struct wake_image *image)
{
    size_t count = image->first_size / PAGE_SIZE;
    struct kernel_page_list *list = trace_memory.page_lists;
    for (size_t first = 0; first < count; first += KERNEL_PAGES_PER_LIST, list++) {
        list->magic = KERNEL_PAGE_LIST_MAGIC;
        list->trace_id = image->header->identity.id;
        list->start_ns = image->header->identity.start_ns;
        list->page_size = PAGE_SIZE;
        list->page_count = count;
        list->first = first;
        for (size_t i = 0; i < KERNEL_PAGES_PER_LIST && first + i < count; i++)
            list->addresses[i] = address_of_page(first + i);
        list->checksum = kernel_page_list_checksum(list);
    }
}

int trace_memory_start(phys_addr_t address, size_t size)
{
    struct wake_image *image = &trace_memory.image;
    uint8_t boot_id[WAKE_BOOT_ID_SIZE];
    if (size < TRACE_SIZE_MIN || size > TRACE_SIZE_MAX || !lay_out(image, size)) {
        pr_err("size must be from 4M to 1G\n");
        return -EINVAL;
    }
    read_boot_id(boot_id);
    trace_memory.size = size;
    trace_memory.page_lists = vzalloc(page_lists_size());
    if (!trace_memory.page_lists)
        return -ENOMEM;
    void *memory = take_memory(address, size, boot_id);
    if (IS_ERR_OR_NULL(memory)) {
        vfree(trace_memory.page_lists);
        vfree(trace_memory.previous);
        return memory ? PTR_ERR(memory) : -ENOMEM;
    }
    image->header = memory;
    write_header(image, boot_id);
    fill_page_lists(image);
    return 0;
}

void trace_memory_flush(void)
{
    if (trace_memory.address)
        arch_wb_cache_pmem(trace_memory.image.header, trace_memory.image.first_size);
}

void trace_memory_end(void)
{
    trace_memory.image.header->clean_exit = 1;
    extra_of(trace_memory.image.header)->unended = 0;
}

/* Pages that a command still maps last until it lets them go. */
void trace_memory_stop(void)
{
    struct wake_header *header = trace_memory.image.header;
    memzero_explicit(trace_memory.page_lists, page_lists_size());
    vfree(trace_memory.page_lists);
    /* So that the next load in this boot finds it again. */
    if (trace_memory_is_lent())
        memcpy(header, trace_memory.previous, trace_memory.previous_size);
    vfree(trace_memory.previous);
    if (trace_memory.address)
        unmap_reserved(header, trace_memory.address, trace_memory.size);
    else
        vfree(header);
}
