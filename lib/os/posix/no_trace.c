/* The plain tier makes no trace, so what only a trace needs is refused, or does nothing. */
#include <errno.h>

#include "lib/os/clock.h"
#include "lib/os/fallback/refusal.h"
#include "lib/os/file.h"
#include "lib/os/folder.h"
#include "lib/os/life.h"
#include "lib/os/mapping.h"
#include "lib/os/new_file.h"
#include "lib/os/process.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

WAKE_REFUSAL void wake_boot_id(uint8_t id[WAKE_BOOT_ID_SIZE])
{
}

WAKE_REFUSAL bool wake_system_trusts_cycles(void)
{
    return false;
}

WAKE_REFUSAL int wake_file_reopen(const char *path, uint64_t device, uint64_t inode)
{
    return -ENOTSUP;
}

WAKE_REFUSAL bool wake_file_write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
    return false;
}

WAKE_REFUSAL bool wake_file_status(int fd, struct wake_file_status *status)
{
    return false;
}

WAKE_REFUSAL bool wake_file_status_in(int folder, const char *name, uint32_t user,
                                      struct wake_file_status *status)
{
    return false;
}

WAKE_REFUSAL bool wake_file_lengthen(int fd, uint64_t size)
{
    return false;
}

WAKE_REFUSAL uint64_t wake_file_size_limit(void)
{
    return 0;
}

WAKE_REFUSAL void wake_folder_each(int folder, void (*visit)(void *context, const char *name),
                                   void *context)
{
}

WAKE_REFUSAL int wake_folder_open_file(int folder, const char *name, bool writable)
{
    return -ENOTSUP;
}

WAKE_REFUSAL int wake_folder_open_own_file(int folder, const char *name, uint64_t size, bool create)
{
    return -ENOTSUP;
}

WAKE_REFUSAL int wake_folder_remove(int folder, const char *name)
{
    return -ENOTSUP;
}

WAKE_REFUSAL int wake_file_lock(int fd)
{
    return -ENOTSUP;
}

WAKE_REFUSAL void wake_file_unlock(int fd)
{
}

WAKE_REFUSAL enum wake_life wake_file_lock_state(int fd)
{
    return WAKE_LIFE_UNKNOWN;
}

WAKE_REFUSAL bool wake_mapping_keeps_lock(int fd)
{
    return false;
}

WAKE_REFUSAL enum wake_life wake_process_life(uint32_t pid)
{
    return WAKE_LIFE_UNKNOWN;
}

WAKE_REFUSAL void *wake_mapping_extend(void *from, uint64_t size)
{
    return NULL;
}

WAKE_REFUSAL bool wake_mapping_is_backed(void *page)
{
    return false;
}

WAKE_REFUSAL int wake_new_file_begin(struct wake_new_file *file, const char *named,
                                     bool make_folder)
{
    return -ENOTSUP;
}

WAKE_REFUSAL int wake_new_file_create(struct wake_new_file *file, uint64_t size,
                                      uint64_t first_bytes)
{
    return -ENOTSUP;
}

WAKE_REFUSAL int wake_new_file_publish(struct wake_new_file *file, const char *name)
{
    return -ENOTSUP;
}

WAKE_REFUSAL void wake_new_file_close(struct wake_new_file *file)
{
}

WAKE_REFUSAL bool wake_file_system_of(int fd, struct wake_file_system *system)
{
    return false;
}

WAKE_REFUSAL void wake_executable_path(char *path, size_t size)
{
}

WAKE_REFUSAL bool wake_random_word(uint64_t *word)
{
    return false;
}

#pragma GCC diagnostic pop
