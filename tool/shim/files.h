/* Files by their names. Include tool/shim/shim.h instead. */
#ifndef WAKE_TOOL_SHIM_FILES_H
#define WAKE_TOOL_SHIM_FILES_H

#undef PATH_MAX
#define PATH_MAX 4096
#define NAME_MAX (3 * 255)
#define EDQUOT ENOSPC

/* No child inherits a handle, and no open waits. */
#define O_CLOEXEC 0
#define O_NOCTTY 0
#define O_NONBLOCK 0
#define O_DIRECTORY 0
#define O_PATH 0
#define AT_FDCWD (-100)
#define AT_SYMLINK_NOFOLLOW 0
#define RENAME_NOREPLACE 1

#undef stat
#undef fstat
#define stat shim_stat
#define fstat shim_fstat
#define open shim_open
#define access shim_access
#define fopen shim_fopen
#define st_mtime st_mtim.tv_sec

struct stat {
    uint64_t st_dev, st_ino; /* as wake_file_status gives them */
    unsigned st_mode;
    int64_t st_size, st_blocks;
    struct timespec st_mtim;
};

/* A file that these create is the user's alone, whatever the mode. */
int open(const char *path, int flags, ...);
int openat(int folder, const char *name, int flags, ...);
/* Only to read. */
FILE *fopen(const char *path, const char *mode);

int stat(const char *path, struct stat *file);
int fstat(int fd, struct stat *file);
int fstatat(int folder, const char *name, struct stat *file, int flags);
int access(const char *path, int mode);
int faccessat(int folder, const char *name, int mode, int flags);

int unlinkat(int folder, const char *name, int flags);
int renameat2(int folder, const char *name, int to_folder, const char *to_name, unsigned flags);
#define renameat(...) renameat2(__VA_ARGS__, 0)

#endif
