/* A program's own log macros, redefined. No call in server.c had to change. */
#ifndef LOG_H
#define LOG_H

#include <syslog.h>
#include <wakelog.h>

/* From syslog's priorities. A constant stays a constant, and so makes one site. */
#define LEVEL_OF(priority)                          \
    ((priority) <= LOG_ERR       ? WAKE_LEVEL_ERROR \
     : (priority) == LOG_WARNING ? WAKE_LEVEL_WARN  \
     : (priority) <= LOG_INFO    ? WAKE_LEVEL_INFO  \
                                 : WAKE_LEVEL_DEBUG)

#define log_message(logger, priority, ...) \
    ((void)(logger), WAKE_LOG(LEVEL_OF(priority), __VA_ARGS__))
#define log_is_active(logger, priority) ((void)(logger), WAKE_ENABLED(LEVEL_OF(priority)))
#define log_enter(logger) ((void)(logger), WAKE_ENTER())
#define log_exit(logger) ((void)(logger), WAKE_EXIT())

#endif
