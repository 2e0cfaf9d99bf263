/* Files, by handles. A handle is a number that is not negative. */
#ifndef WAKE_OS_FILE_H
#define WAKE_OS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct wake_file_status {
    uint64_t device, inode;
    uint64_t length, bytes_used; /* on most file systems holes use none */
    uint64_t modified_ns;
    uint64_t names;
};

/* For reading. */
int wake_file_open(const char *path);
/* For writing, if `path` still names that very file. */
int wake_file_reopen(const char *path, uint64_t device, uint64_t inode);
/* Opens the trace behind `fd` again by `path`, which its owner may do although it is read-only. */
int wake_file_open_to_write(int fd, const char *path);
void wake_file_close(int fd);

/* Each gives the bytes read, 0 at the end, or a negative errno. */
int64_t wake_file_read(int fd, void *bytes, size_t size);
int64_t wake_file_read_at(int fd, void *bytes, size_t size, int64_t offset);
bool wake_file_write_at(int fd, const void *bytes, size_t size, int64_t offset);

bool wake_file_status(int fd, struct wake_file_status *status);
/* Of the entry `name` in a folder; false unless that is a plain file of this user. */
bool wake_file_status_in(int folder, const char *name, uint32_t user,
                         struct wake_file_status *status);

/* The first offset from this one on that is not in a hole; negative if there is none. */
int64_t wake_file_next_data(int fd, int64_t offset);
/* Makes a hole of these bytes. False if the file system cannot. */
bool wake_file_punch(int fd, int64_t from, int64_t to);

/* False also if that is past the limit below. */
bool wake_file_lengthen(int fd, uint64_t size);
/* The size past which growing a file would end the process; UINT64_MAX for none. */
uint64_t wake_file_size_limit(void);

#endif
