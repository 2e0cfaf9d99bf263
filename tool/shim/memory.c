/* Mapped files. */
#include "lib/os/memory.h"
#include "lib/os/mapping.h"
#include "tool/shim/handles.h"

static void *map_to_read(int fd, size_t size)
{
    HANDLE section = CreateFileMappingW(handle_of(fd), NULL, PAGE_READONLY, 0, 0, NULL);
    void *view = section ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, size) : NULL;
    unless_failed(view != NULL);
    if (section)
        CloseHandle(section);
    return view;
}

/* A running trace is mapped by the library, which can then follow it as it grows. */
void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    (void)flags, (void)offset;
    if (!(protection & PROT_WRITE))
        return map_to_read(fd, size);
    return with_errno(wake_mapping_make(&address, size, fd, 0)) == 0 ? address : MAP_FAILED;
}

int munmap(void *address, size_t size)
{
    wake_unmap(address, size);
    return 0;
}

/* To unlock pages that are not locked takes them out of the working set. */
int madvise(void *address, size_t size, int advice)
{
    if (advice == MADV_DONTNEED)
        VirtualUnlock(address, size);
    for (size_t at = 0; advice == MADV_POPULATE_READ && at < size; at += wake_page_size())
        (void)((const volatile char *)address)[at];
    return 0;
}

int getpagesize(void)
{
    return (int)wake_page_size();
}
