/* Files and pipes that are open. Include tool/shim/shim.h instead. */
#ifndef WAKE_TOOL_SHIM_DESCRIPTORS_H
#define WAKE_TOOL_SHIM_DESCRIPTORS_H

#undef lseek
#undef ftruncate
#define read shim_read
#define write shim_write
#define close shim_close
#define lseek shim_lseek
#define ftruncate shim_ftruncate
#define dup shim_dup
#define isatty shim_isatty
#define fdopen shim_fdopen

ssize_t read(int fd, void *bytes, size_t size);
ssize_t write(int fd, const void *bytes, size_t size);
ssize_t pread(int fd, void *bytes, size_t size, off_t offset);
ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset);
off_t lseek(int fd, off_t offset, int whence);
int close(int fd);
int dup(int fd);
int isatty(int fd);
FILE *fdopen(int fd, const char *mode);

enum { FALLOC_FL_KEEP_SIZE = 1 };
int ftruncate(int fd, off_t size);
int fallocate(int fd, int mode, off_t offset, off_t size);
int fdatasync(int fd);
int futimens(int fd, const struct timespec times[2]);

enum { F_DUPFD_CLOEXEC, F_SETFL, F_OFD_SETLK };
enum { F_UNLCK, F_WRLCK };
enum { LOCK_EX = 1, LOCK_NB = 2 };

struct flock {
    int l_type, l_whence;
    off_t l_start, l_len;
};

int fcntl(int fd, int command, ...);
/* Never waits. */
int flock(int fd, int operation);

enum { POLLIN = 1, POLLOUT = 2, POLLERR = 4, POLLHUP = 8 };

struct pollfd {
    int fd;
    short events, revents;
};

/* For one descriptor, or none. */
int poll(struct pollfd *watched, unsigned count, int timeout_ms);

enum { PROT_READ = 1, PROT_WRITE = 2, MAP_SHARED = 1 };
enum { MADV_DONTNEED, MADV_POPULATE_READ };
#define MAP_FAILED NULL

/* Only from the start of a file. */
void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset);
int munmap(void *address, size_t size);
int madvise(void *address, size_t size, int advice);
int getpagesize(void);

enum { RLIMIT_NOFILE, RLIMIT_FSIZE };
typedef uint64_t rlim_t;

struct rlimit {
    rlim_t rlim_cur;
};

int getrlimit(int resource, struct rlimit *limit);

#endif
