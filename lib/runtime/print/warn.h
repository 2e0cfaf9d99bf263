/* The library's own complaints. Safe in signal handlers, and keeps errno. */
#ifndef WAKE_RUNTIME_PRINT_WARN_H
#define WAKE_RUNTIME_PRINT_WARN_H

/* One line on stderr, after "wakelog: ". The arguments are strings to join, ended by NULL. */
__attribute__((sentinel)) void wake_warn(const char *text, ...);

#endif
