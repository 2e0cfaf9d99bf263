/* The priorities of RFC 5424, for saved kernel logs. */
#ifndef WAKE_TOOL_SHIM_SYSLOG_H
#define WAKE_TOOL_SHIM_SYSLOG_H

enum { LOG_EMERG, LOG_ALERT, LOG_CRIT, LOG_ERR, LOG_WARNING, LOG_NOTICE, LOG_INFO, LOG_DEBUG };
enum { LOG_PRIMASK = 7, LOG_USER = 1 << 3 };

#define LOG_PRI(priority) ((priority)&LOG_PRIMASK)

#endif
