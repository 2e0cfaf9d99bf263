wakelog(3)

# NAME

wakelog - trace statements that you can switch at run time, and read after a crash

# SYNOPSIS

```
#define WAKE_MODULE "ipoib"    /* optional */
#include <wakelog.h>

WAKE_DEBUG("port %d: event 0x%x", port, event);
```

Compile and link with *pkg-config --cflags --libs wakelog*.

# DESCRIPTION

Each trace statement is a _site_ with a switch. A site that is on stores its
arguments in a mapped file, the _trace_, which *wakelog*(1) reads while the
program runs or after it has died. There is no init call, no shutdown call and
no flush. Arguments are evaluated once, and only when the site is on. errno does
not change.

At start error and warn sites print and record, info and debug sites record,
and trace sites are off. So debug text stays in the trace after the program ends,
and it is in the program's core file.

# MACROS

*WAKE_ERROR*, *WAKE_WARN*, *WAKE_INFO*, *WAKE_DEBUG*, *WAKE_TRACE*(format, ...)
	A site, with a literal printf format and its arguments.

*WAKE_LOG*(level, format, ...)
	The same, with a level that may be known only at run time.

*WAKE_ERROR_FMT* ... *WAKE_TRACE_FMT*(format, ...), *WAKE_LOG_FMT*(level, format, ...)
	The same for C++17, from <wakelog.hpp>, with a format as for std::format. A
	format that does not fit its arguments does not compile.

*WAKE_ONCE*(level, format, ...), *WAKE_EVERY*(level, n, format, ...)
	Log only the first call, or the first and every n-th after it. The other calls
	are counted as limited.

*WAKE_LOG_WITH*(level, formatter, format, ...)
	A site with your own conversions. The formatter works like vsnprintf, and runs
	only when the site is on.

*WAKE_CLASS*(NAME, bit), *WAKE_AT*(level, detail, NAME, format, ...)
	A class of sites, and a site with a detail from 1 to 9 and a class or NONE.

*WAKE_ENABLED*(level), *WAKE_HEX*(level, label, bytes, length)
	A guard for costly work, and a hex dump. At debug and trace level, both start
	off.

*WAKE_ENTER*(), *WAKE_EXIT*(), *WAKE_SCOPE*()
	Markers for *wakelog show --tree*. *WAKE_SCOPE* marks the exit by itself, when
	its block ends.

*WAKE_TAG*(key, value)
	A declaration: until the block ends, this thread's records carry the tag.
	The key is a literal, and the value an integer or a string.

*WAKE_ENUM*(table, ...), *WAKE_FLAGS*(table, ...)
	Names for constants. Give *WAKE_NAME*(table, value) to a site for a %s.
	*WAKE_NAME_TO*(buffer, size, table, value) gives the text anywhere.

# FUNCTIONS

void *wake_vlog*(int level, const char \*module, const char \*format, va_list ap)
	For log callbacks: each distinct format becomes a site at first use.

void *wake_log*(int level, const char \*module, const char \*format, ...)
	The same for other languages, and for a debugger.

int *wake_tag*(const char \*key, long long value)++
int *wake_tag_text*(const char \*key, const char \*text)++
int *wake_untag*(const char \*key)
	Set or remove a tag with no block. A thread holds up to 8 tags. A key has up
	to 32 bytes, and a text is cut at 64. They return 0 or a negative errno.

int *wake_control*(const char \*rules)
	Applies rules. Returns the number of sites matched. If it fails, it changes
	nothing and returns a negative errno.

void *wake_set_sink*(wake_sink_fn \*sink, void \*context)
	Sends printed lines to sink(context, level, line, length), in place of the
	outputs. When it returns, no other thread is inside the previous sink.

int *wake_add_sink*(int level, wake_event_fn \*sink, void \*context)
	Also sends printed records of that level and more severe ones to
	sink(context, event). A struct wake_event has level, ns, module, file, line,
	func, message, length, pid, tid, thread and tags.

int *wake_remove_sink*(wake_event_fn \*sink, void \*context)
	Removes such a sink. When it returns, no other thread is inside the sink.

int *wake_set_output*(const char \*outputs), *wake_set_format*(const char \*format)
	Each takes what *WAKELOG_OUTPUT* or *WAKELOG_FORMAT* would hold, and returns
	0. If it fails, it changes nothing and returns a negative errno.

int *wake_catch_crashes*(void)
	Records fatal signals with their stacks. The program then ends as usual.

int *wake_start*(const char \*dir, size_t size)
	Starts the trace of a *WAKE_PASSIVE* or set-id program. NULL and 0 are the
	defaults. Returns 0 or a negative errno: -EALREADY if there is a trace.

int *wake_detach*(void)
	Gives a forked child its own run and its own trace.

const char \**wake_trace_path*(void)
	The trace file, or NULL.

# BUILD FLAGS

*-DWAKE_MAX_LEVEL=WAKE_LEVEL_INFO*
	Removes the less severe sites.

*-DWAKE_PASSIVE*
	For libraries: these sites alone create no trace, unless WAKELOG is set.

*-DWAKE_PLAIN*
	Uses only POSIX. Rules, printing and sinks work, but there is no trace.

*-DWAKE_DISABLE*
	Removes everything; there is nothing to link.

# ENVIRONMENT

Set-id programs ignore all of these, and make no trace unless they call
*wake_start*.

*WAKELOG*
	Rules applied at start, or @FILE that holds them.

*MTL_LOG*
	A severity list, applied before WAKELOG.

*WAKELOG_DIR*
	The folder of traces; /dev/shm/wakelog-UID by default.

*WAKELOG_DIR_SIZE*
	The room for ended traces in that folder; 32M by default. When it is full,
	the traces of clean exits are deleted first.

*WAKELOG_SIZE*
	Room for records, as 64M; 8M by default. 0 makes no file.

*WAKELOG_OUTPUT*
	Where lines print: stderr (the default), stdout, syslog, journal or a file.
	A list gives each output a level, as in stderr@warn,app.log@info. On Windows,
	debugger prints through OutputDebugString.

*WAKELOG_FORMAT*
	The printed line: json, or text with fields, as '{local} {level} {msg}'. The
	fields are the keys of *wakelog show --json*, and local for the local time.

*WAKELOG_CRASH=1*
	The same as calling *wake_catch_crashes*(). It also takes *on*, *yes* and
	*true*, and their opposites.

*WAKELOG_SANDBOX*
	*on* if the program enters a seccomp sandbox that wakelog does not detect.
	*off* if its sandbox allows all of wakelog's system calls.

*WAKELOG_CLOCK*
	cycles or monotonic; cycles by default where the kernel's own clock uses them.

# SEE ALSO

*wakelog*(1), *wakelog-rules*(7)
