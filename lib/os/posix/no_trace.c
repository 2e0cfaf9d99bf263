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

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum wake_announced wake_announce_trace(const struct wake_new_file *file,
                                        struct wake_announce_folder folder, bool may_wait)
{
    return WAKE_ANNOUNCED_TO_NOBODY;
}

bool wake_announce_pause(const char *path)
{
    return false;
}

void wake_announce_failure(const char *traces, struct wake_announce_folder folder)
{
}

void wake_clocks_align(void)
{
}

void wake_boot_id(uint8_t id[WAKE_BOOT_ID_SIZE])
{
}

bool wake_system_trusts_cycles(void)
{
    return false;
}

int wake_file_reopen(const char *path, uint64_t device, uint64_t inode)
{
    return -ENOTSUP;
}

bool wake_file_write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
    return false;
}

bool wake_file_status(int fd, struct wake_file_status *status)
{
    return false;
}

bool wake_file_status_in(int folder, const char *name, uint32_t user,
                         struct wake_file_status *status)
{
    return false;
}

int64_t wake_file_next_data(int fd, int64_t offset)
{
    return -ENOTSUP;
}

bool wake_file_punch(int fd, int64_t from, int64_t to)
{
    return false;
}

bool wake_file_lengthen(int fd, uint64_t size)
{
    return false;
}

uint64_t wake_file_size_limit(void)
{
    return 0;
}

int wake_folder_keep(int folder)
{
    return -ENOTSUP;
}

void wake_folder_each(int folder, void (*visit)(void *context, const char *name), void *context)
{
}

int wake_folder_open_file(int folder, const char *name, bool writable)
{
    return -ENOTSUP;
}

int wake_folder_open_own_file(int folder, const char *name, uint64_t size, bool create)
{
    return -ENOTSUP;
}

int wake_folder_remove(int folder, const char *name)
{
    return -ENOTSUP;
}

int wake_file_lock(int fd)
{
    return -ENOTSUP;
}

void wake_file_unlock(int fd)
{
}

enum wake_life wake_file_lock_state(int fd)
{
    return WAKE_LIFE_UNKNOWN;
}

bool wake_mapping_keeps_lock(int fd)
{
    return false;
}

void *wake_token_make(uint64_t mark, uint32_t *number)
{
    return NULL;
}

enum wake_life wake_token_state(uint64_t mark, uint32_t number)
{
    return WAKE_LIFE_UNKNOWN;
}

uint32_t wake_token_namespace(void)
{
    return 0;
}

enum wake_life wake_process_life(uint32_t pid)
{
    return WAKE_LIFE_UNKNOWN;
}

void *wake_mapping_extend(void *from, uint64_t size)
{
    return NULL;
}

bool wake_mapping_alias_file(void *address, size_t size, int fd, uint64_t offset)
{
    return false;
}

bool wake_mapping_alias(void *address, size_t size, void *source)
{
    return false;
}

void wake_mapping_blank(void *address, size_t size)
{
}

bool wake_mapping_is_backed(void *page)
{
    return false;
}

bool wake_mapping_discard(void *pages, size_t size)
{
    return false;
}

char *wake_mapping_for_cores(int fd, uint64_t size, uint64_t spare, size_t page_size)
{
    return NULL;
}

char *wake_mapping_grow_page(char *page, size_t page_size, uint64_t size)
{
    return NULL;
}

void wake_mapping_set_dumped(void *pages, uint64_t size, bool dumped)
{
}

int wake_new_file_begin(struct wake_new_file *file, const char *named, bool make_folder)
{
    return -ENOTSUP;
}

int wake_new_file_begin_in(struct wake_new_file *file, int kept, const char *path)
{
    return -ENOTSUP;
}

int wake_new_file_create(struct wake_new_file *file, uint64_t size, uint64_t first_bytes)
{
    return -ENOTSUP;
}

int wake_new_file_in_memory(struct wake_new_file *file, const char *name, uint64_t size)
{
    return -ENOTSUP;
}

int wake_new_file_open_for_cores(const struct wake_new_file *file)
{
    return -ENOTSUP;
}

int wake_new_file_publish(struct wake_new_file *file, const char *name)
{
    return -ENOTSUP;
}

void wake_new_file_close(struct wake_new_file *file)
{
}

bool wake_file_system_of(int fd, struct wake_file_system *system)
{
    return false;
}

bool wake_process_is_privileged(void)
{
    return false;
}

void wake_executable_path(char *path, size_t size)
{
}

bool wake_random_word(uint64_t *word)
{
    return false;
}

bool wake_end_mark_arm(_Atomic uint32_t *mark, const void *memory, size_t size)
{
    return false;
}

#pragma GCC diagnostic pop
