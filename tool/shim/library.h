/* Text, trees, dates and the process. Include tool/shim/shim.h instead. */
#ifndef WAKE_TOOL_SHIM_LIBRARY_H
#define WAKE_TOOL_SHIM_LIBRARY_H

/*
 * MinGW's write byte by byte, which a console would not join into characters. With this name
 * `format(printf, ...)` also checks for ISO C's formats, and not for Microsoft's.
 */
#define printf gnu_printf
#define fprintf shim_fprintf
__attribute__((format(printf, 1, 2))) int printf(const char *format, ...);
__attribute__((format(printf, 2, 3))) int fprintf(FILE *file, const char *format, ...);

void *memmem(const void *bytes, size_t size, const void *wanted, size_t length);
void *memrchr(const void *bytes, int wanted, size_t size);
char *stpcpy(char *to, const char *from);
char *strsep(char **rest, const char *separators);
char *strcasestr(const char *text, const char *wanted);
void *reallocarray(void *memory, size_t count, size_t size);

/* MinGW's trees are not balanced, so keys that come in order would make them lists. */
typedef enum { preorder, postorder, endorder, leaf } VISIT;
void *tsearch(const void *key, void **tree, int (*order)(const void *, const void *));
void *tfind(const void *key, void *const *tree, int (*order)(const void *, const void *));
void *tdelete(const void *key, void **tree, int (*order)(const void *, const void *));
void tdestroy(void *tree, void (*free_key)(void *));
/* Visits each node once, in order, as a `leaf`. */
void twalk_r(const void *tree, void (*visit)(const void *, VISIT, void *), void *context);

#define gmtime_r shim_gmtime_r
struct tm *gmtime_r(const time_t *seconds, struct tm *date);
time_t timegm(struct tm *date);

#define getenv shim_getenv
char *getenv(const char *name);
unsigned geteuid(void);
enum { GRND_NONBLOCK };
ssize_t getrandom(void *bytes, size_t size, unsigned flags);

/* The command only ignores signals that Windows never sends, and raises that of Ctrl-C. */
#define signal(number, action) (void)0
#define raise shim_raise
int raise(int number);
/* By the numbers of Linux, which traces hold. */
const char *sigabbrev_np(int number);

#endif
