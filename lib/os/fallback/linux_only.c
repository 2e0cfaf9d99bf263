/* What only Linux has: recorders, cores, holes, namespaces, and mapping over pages in use. */
#include <errno.h>

#include "lib/os/announce.h"
#include "lib/os/clock.h"
#include "lib/os/fallback/refusal.h"
#include "lib/os/file.h"
#include "lib/os/folder.h"
#include "lib/os/life.h"
#include "lib/os/mapping.h"
#include "lib/os/new_file.h"
#include "lib/os/process.h"
#include "lib/os/thread_end.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

WAKE_REFUSAL enum wake_announced wake_announce_trace(const struct wake_new_file *file,
                                                     struct wake_announce_folder folder,
                                                     bool may_wait)
{
    return WAKE_ANNOUNCED_TO_NOBODY;
}

WAKE_REFUSAL bool wake_announce_pause(const char *path)
{
    return false;
}

WAKE_REFUSAL void wake_announce_failure(const char *traces, struct wake_announce_folder folder)
{
}

WAKE_REFUSAL void wake_clocks_align(void)
{
}

WAKE_REFUSAL int64_t wake_file_next_data(int fd, int64_t offset)
{
    return -ENOTSUP;
}

WAKE_REFUSAL bool wake_file_punch(int fd, int64_t from, int64_t to)
{
    return false;
}

WAKE_REFUSAL int wake_folder_keep(int folder)
{
    return -ENOTSUP;
}

WAKE_REFUSAL bool wake_windows_lock_is_seen(int fd)
{
    return false;
}

WAKE_REFUSAL void *wake_token_make(uint64_t mark, uint32_t *number)
{
    return NULL;
}

WAKE_REFUSAL enum wake_life wake_token_state(uint64_t mark, uint32_t number)
{
    return WAKE_LIFE_UNKNOWN;
}

WAKE_REFUSAL uint32_t wake_token_namespace(void)
{
    return 0;
}

WAKE_REFUSAL bool wake_mapping_alias_file(void *address, size_t size, int fd, uint64_t offset)
{
    return false;
}

WAKE_REFUSAL bool wake_mapping_alias(void *address, size_t size, void *source)
{
    return false;
}

WAKE_REFUSAL void wake_mapping_blank(void *address, size_t size)
{
}

WAKE_REFUSAL bool wake_mapping_discard(void *pages, size_t size)
{
    return false;
}

WAKE_REFUSAL char *wake_mapping_for_cores(int fd, uint64_t size, uint64_t spare, size_t page_size)
{
    return NULL;
}

WAKE_REFUSAL char *wake_mapping_grow_page(char *page, size_t page_size, uint64_t size)
{
    return NULL;
}

WAKE_REFUSAL void wake_mapping_set_dumped(void *pages, uint64_t size, bool dumped)
{
}

WAKE_REFUSAL int wake_new_file_begin_in(struct wake_new_file *file, int kept, const char *path)
{
    return -ENOTSUP;
}

WAKE_REFUSAL int wake_new_file_in_memory(struct wake_new_file *file, const char *name,
                                         uint64_t size)
{
    return -ENOTSUP;
}

WAKE_REFUSAL int wake_new_file_open_for_cores(const struct wake_new_file *file)
{
    return -ENOTSUP;
}

WAKE_REFUSAL bool wake_process_is_privileged(void)
{
    return false;
}

WAKE_REFUSAL bool wake_end_mark_arm(_Atomic uint32_t *mark, const void *memory, size_t size)
{
    return false;
}

#pragma GCC diagnostic pop
