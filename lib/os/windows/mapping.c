/*
 * Private pages, and views of files.
 *
 * A view must start at a multiple of 64 KiB, so each starts at the start of its file, and an
 * address within it is handed out. A table holds a duplicate of the file's handle for each view.
 * That keeps the file's lock, and lets a view lead to a longer one.
 */
#include "lib/os/mapping.h"

#include "lib/os/file.h"
#include "lib/os/lock.h"
#include "lib/os/memory.h"
#include "lib/os/new_file.h"
#include "lib/os/windows/win32.h"

enum { VIEWS_IN_PAGE = 255 };

struct file_view {
    char *base; /* NULL if the entry is free */
    int fd;
};

struct wake_view_page {
    struct wake_view_page *next;
    struct file_view views[VIEWS_IN_PAGE];
};

void *wake_map_pages(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void *wake_map_sparse(size_t size)
{
    return wake_map_pages(size);
}

void *wake_map_unshared(size_t size)
{
    return wake_map_pages(size);
}

/* Needs the lock. To find a free entry, which `base` NULL asks for, it adds a page if need be. */
static struct file_view *find_file_view(struct wake_win32_shared *shared, const char *base)
{
    for (struct wake_view_page **page = &shared->views;; page = &(*page)->next) {
        if (!*page && (base || !(*page = wake_map_pages(sizeof **page))))
            return NULL;
        for (size_t i = 0; i < VIEWS_IN_PAGE; i++)
            if ((*page)->views[i].base == base)
                return &(*page)->views[i];
    }
}

/*
 * Gives the entry that has this base, or all zero. Puts `replacement` there, unless that is NULL.
 */
static struct file_view swap_file_view(const char *base, const struct file_view *replacement)
{
    struct wake_win32_shared *shared = wake_win32_shared();
    wake_mutex_lock(&shared->views_lock);
    struct file_view *entry = find_file_view(shared, base);
    struct file_view found = entry ? *entry : (struct file_view){NULL, -1};
    if (entry && replacement)
        *entry = *replacement;
    wake_mutex_unlock(&shared->views_lock);
    return found;
}

/* NULL if the address is in private memory. */
static char *base_of_view(const void *address)
{
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(address, &region, sizeof region) && region.Type == MEM_MAPPED
               ? region.AllocationBase
               : NULL;
}

void wake_unmap(void *pages, size_t size)
{
    char *base = base_of_view(pages);
    (void)size;
    if (!base) {
        VirtualFree(pages, 0, MEM_RELEASE);
        return;
    }
    int fd = swap_file_view(base, &(struct file_view){0}).fd;
    UnmapViewOfFile(base);
    wake_file_close(fd);
}

/* A section that is longer than its file would lengthen that, so the view stops where it does. */
static char *map_start_of_file(int fd, uint64_t size)
{
    struct wake_file_status status;
    if (!wake_file_status(fd, &status))
        return NULL;
    if (size > (status.length + wake_page_size() - 1) / wake_page_size() * wake_page_size()) {
        SetLastError(ERROR_INVALID_PARAMETER);
        return NULL;
    }
    size = size < status.length ? size : status.length;
    HANDLE section = CreateFileMappingW(wake_win32_handle(fd), NULL, PAGE_READWRITE,
                                        (DWORD)(size >> 32), (DWORD)size, NULL);
    if (!section)
        return NULL;
    char *base = MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, size);
    CloseHandle(section);
    return base;
}

static bool remember_file_view(char *base, int fd)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;
    if (!DuplicateHandle(self, wake_win32_handle(fd), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return false;
    if (swap_file_view(NULL, &(struct file_view){base, wake_win32_result(copy)}).fd == 0)
        return true;
    CloseHandle(copy);
    return false;
}

int wake_mapping_make(void **start, uint64_t size, int fd, uint64_t offset)
{
    *start = fd == WAKE_PRIVATE_MEMORY ? wake_map_pages(size) : NULL;
    if (fd < 0)
        return *start ? 0 : -ENOMEM;
    char *base = map_start_of_file(fd, offset + size);
    if (!base)
        return wake_win32_error();
    if (!remember_file_view(base, fd)) {
        UnmapViewOfFile(base);
        return -ENOMEM;
    }
    *start = base + offset;
    return 0;
}

void *wake_mapping_extend(void *from, uint64_t size)
{
    char *base = base_of_view(from);
    int fd = base ? swap_file_view(base, NULL).fd : -1;
    void *start = NULL;
    if (fd > 0)
        wake_mapping_make(&start, size, fd, (uint64_t)((char *)from - base));
    return start;
}

/* No view reaches beyond its file, and nobody can shorten a file that is mapped. */
bool wake_mapping_is_backed(void *page)
{
    (void)page;
    return true;
}

/* No call backs a mapped page and reports failure, so it asks for the room before it stores. */
bool wake_pages_commit(char *pages, size_t size, size_t page_size)
{
    enum { ALLOCATION_SLACK = 64 * 1024 }; /* NTFS gives a sparse file this much at a time */
    struct wake_file_system system;
    char *base = base_of_view(pages);
    if (!base)
        return true;
    if (wake_file_system_of(swap_file_view(base, NULL).fd, &system) &&
        system.available < size + ALLOCATION_SLACK)
        return false;
    /* A store that changes nothing, whatever others write meanwhile. */
    for (size_t at = 0; at < size; at += page_size)
        InterlockedCompareExchange((LONG *)(pages + at), 0, 0);
    return true;
}

void wake_pages_expect(void *pages, size_t size)
{
    (void)pages, (void)size;
}

uint32_t wake_page_size(void)
{
    return 4096;
}

uint64_t wake_address_space_limit(void)
{
    return SIZE_MAX;
}
