/* The plain tier makes no trace, so what only a trace needs is refused, or does nothing. */
#include <errno.h>

#include "lib/os/announce.h"
#include "lib/os/clock.h"
#include "lib/os/file.h"
#include "lib/os/folder.h"
#include "lib/os/life.h"
#include "lib/os/mapping.h"
#include "lib/os/new_file.h"
#include "lib/os/process.h"
#include "lib/os/thread_end.h"

/* If gcc saw these results in the two-file copy, it would warn of the code that they leave dead. */
#if __has_attribute(noipa)
#define NO_TRACE __attribute__((noipa))
#else
#define NO_TRACE
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

NO_TRACE enum wake_announced wake_announce_trace(const struct wake_new_file *file,
                                                 struct wake_announce_folder folder, bool may_wait)
{
    return WAKE_ANNOUNCED_TO_NOBODY;
}

NO_TRACE bool wake_announce_pause(const char *path)
{
    return false;
}

NO_TRACE void wake_announce_failure(const char *traces, struct wake_announce_folder folder)
{
}

NO_TRACE void wake_clocks_align(void)
{
}

NO_TRACE void wake_boot_id(uint8_t id[WAKE_BOOT_ID_SIZE])
{
}

NO_TRACE bool wake_system_trusts_cycles(void)
{
    return false;
}

NO_TRACE int wake_file_reopen(const char *path, uint64_t device, uint64_t inode)
{
    return -ENOTSUP;
}

NO_TRACE bool wake_file_write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
    return false;
}

NO_TRACE bool wake_file_status(int fd, struct wake_file_status *status)
{
    return false;
}

NO_TRACE bool wake_file_status_in(int folder, const char *name, uint32_t user,
                                  struct wake_file_status *status)
{
    return false;
}

NO_TRACE int64_t wake_file_next_data(int fd, int64_t offset)
{
    return -ENOTSUP;
}

NO_TRACE bool wake_file_punch(int fd, int64_t from, int64_t to)
{
    return false;
}

NO_TRACE bool wake_file_lengthen(int fd, uint64_t size)
{
    return false;
}

NO_TRACE uint64_t wake_file_size_limit(void)
{
    return 0;
}

NO_TRACE int wake_folder_keep(int folder)
{
    return -ENOTSUP;
}

NO_TRACE void wake_folder_each(int folder, void (*visit)(void *context, const char *name),
                               void *context)
{
}

NO_TRACE int wake_folder_open_file(int folder, const char *name, bool writable)
{
    return -ENOTSUP;
}

NO_TRACE int wake_folder_open_own_file(int folder, const char *name, uint64_t size, bool create)
{
    return -ENOTSUP;
}

NO_TRACE int wake_folder_remove(int folder, const char *name)
{
    return -ENOTSUP;
}

NO_TRACE int wake_file_lock(int fd)
{
    return -ENOTSUP;
}

NO_TRACE void wake_file_unlock(int fd)
{
}

NO_TRACE enum wake_life wake_file_lock_state(int fd)
{
    return WAKE_LIFE_UNKNOWN;
}

NO_TRACE bool wake_mapping_keeps_lock(int fd)
{
    return false;
}

NO_TRACE void *wake_token_make(uint64_t mark, uint32_t *number)
{
    return NULL;
}

NO_TRACE enum wake_life wake_token_state(uint64_t mark, uint32_t number)
{
    return WAKE_LIFE_UNKNOWN;
}

NO_TRACE uint32_t wake_token_namespace(void)
{
    return 0;
}

NO_TRACE enum wake_life wake_process_life(uint32_t pid)
{
    return WAKE_LIFE_UNKNOWN;
}

NO_TRACE void *wake_mapping_extend(void *from, uint64_t size)
{
    return NULL;
}

NO_TRACE bool wake_mapping_alias_file(void *address, size_t size, int fd, uint64_t offset)
{
    return false;
}

NO_TRACE bool wake_mapping_alias(void *address, size_t size, void *source)
{
    return false;
}

NO_TRACE void wake_mapping_blank(void *address, size_t size)
{
}

NO_TRACE bool wake_mapping_is_backed(void *page)
{
    return false;
}

NO_TRACE bool wake_mapping_discard(void *pages, size_t size)
{
    return false;
}

NO_TRACE char *wake_mapping_for_cores(int fd, uint64_t size, uint64_t spare, size_t page_size)
{
    return NULL;
}

NO_TRACE char *wake_mapping_grow_page(char *page, size_t page_size, uint64_t size)
{
    return NULL;
}

NO_TRACE void wake_mapping_set_dumped(void *pages, uint64_t size, bool dumped)
{
}

NO_TRACE int wake_new_file_begin(struct wake_new_file *file, const char *named, bool make_folder)
{
    return -ENOTSUP;
}

NO_TRACE int wake_new_file_begin_in(struct wake_new_file *file, int kept, const char *path)
{
    return -ENOTSUP;
}

NO_TRACE int wake_new_file_create(struct wake_new_file *file, uint64_t size, uint64_t first_bytes)
{
    return -ENOTSUP;
}

NO_TRACE int wake_new_file_in_memory(struct wake_new_file *file, const char *name, uint64_t size)
{
    return -ENOTSUP;
}

NO_TRACE int wake_new_file_open_for_cores(const struct wake_new_file *file)
{
    return -ENOTSUP;
}

NO_TRACE int wake_new_file_publish(struct wake_new_file *file, const char *name)
{
    return -ENOTSUP;
}

NO_TRACE void wake_new_file_close(struct wake_new_file *file)
{
}

NO_TRACE bool wake_file_system_of(int fd, struct wake_file_system *system)
{
    return false;
}

NO_TRACE bool wake_process_is_privileged(void)
{
    return false;
}

NO_TRACE void wake_executable_path(char *path, size_t size)
{
}

NO_TRACE bool wake_random_word(uint64_t *word)
{
    return false;
}

NO_TRACE bool wake_end_mark_arm(_Atomic uint32_t *mark, const void *memory, size_t size)
{
    return false;
}

#pragma GCC diagnostic pop
