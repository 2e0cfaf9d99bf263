/* Private to wakelog.h: how a site in a kernel module prints. Safe wherever dev_printk is. */
#ifndef WAKELOG_KERNEL_PRINT_H
#define WAKELOG_KERNEL_PRINT_H

#include <linux/dev_printk.h>
#include <linux/dynamic_debug.h>
#include <linux/kernel.h>
#include <linux/pid.h>
#include <linux/preempt.h>
#include <linux/printk.h>
#include <linux/sched.h>
#include <linux/string.h>
#include <linux/timekeeping.h>

/* This clock is exported to GPL-compatible modules alone. Others define the macro as 0. */
#ifndef WAKE_KERNEL_CLOCK
#define WAKE_KERNEL_CLOCK ktime_get_real_fast_ns()
#endif

struct wake_site_ {
    const struct _ddebug *debug;
    const char *module;
    char level, level_letter, detail;
    void *state; /* wakelog.ko's */
};

/* The compiler sees no write to the flags, and must not take them for constant. */
static __always_inline unsigned wake_flags_(const struct _ddebug *debug)
{
    __asm__ __volatile__("" : "+r"(debug));
    return debug->flags;
}

/* What dynamic debug would put before the message. Returns its length. */
static inline int wake_prefix_(const struct wake_site_ *site, char *text, int size)
{
    const struct _ddebug *debug = site->debug;
    unsigned flags = wake_flags_(debug);
    int used = 0, after_thread;

    text[0] = '\0';
    if (flags & _DPRINTK_FLAGS_INCL_TID)
        used = in_interrupt() ? scnprintf(text, size, "<intr> ")
                              : scnprintf(text, size, "[%d] ", task_pid_vnr(current));
    after_thread = used;
    if (flags & _DPRINTK_FLAGS_INCL_MODNAME)
        used += scnprintf(text + used, size - used, "%s:", site->module);
    if (flags & _DPRINTK_FLAGS_INCL_FUNCNAME)
        used += scnprintf(text + used, size - used, "%s:", debug->function);
#ifdef _DPRINTK_FLAGS_INCL_SOURCENAME
    if (flags & _DPRINTK_FLAGS_INCL_SOURCENAME)
        used += scnprintf(text + used, size - used, "%s:", debug->filename);
#endif
    if (flags & _DPRINTK_FLAGS_INCL_LINENO)
        used += scnprintf(text + used, size - used, "%u:", debug->lineno);
    if (used > after_thread)
        used += scnprintf(text + used, size - used, " ");
    return used;
}

static inline __printf(3, 4) void wake_printk_(int level, const struct dev_printk_info *origin,
                                               const char *format, ...)
{
#ifdef CONFIG_PRINTK
    static const char levels[] = {LOGLEVEL_ERR, LOGLEVEL_WARNING, LOGLEVEL_INFO, LOGLEVEL_DEBUG,
                                  LOGLEVEL_DEBUG};
    va_list arguments;

    va_start(arguments, format);
    vprintk_emit(0, levels[level - WAKE_LEVEL_ERROR], origin, format, arguments);
    va_end(arguments);
#endif
}

/*
 * Prints "module: message". The two keys that a record may carry beside its text, which dmesg
 * does not show, tell `wakelog show` the site, the thread and the wall clock.
 */
static inline __cold __printf(3, 4) void wake_print_(const struct wake_site_ *site, char kind,
                                                     const char *format, ...)
{
    const struct _ddebug *debug = site->debug;
    struct dev_printk_info origin = {};
    char prefix[128];
    va_list arguments;
    struct va_format message = {format, &arguments};

    scnprintf(origin.subsystem, sizeof(origin.subsystem), "wakelog:%c%d%c:%d", site->level_letter,
              site->detail, kind, wake_prefix_(site, prefix, sizeof(prefix)));
    scnprintf(origin.device, sizeof(origin.device), "%llx %d %u %s %s", (u64)(WAKE_KERNEL_CLOCK),
              in_task() ? task_pid_nr(current) : 0, debug->lineno, kbasename(debug->filename),
              debug->function);
    va_start(arguments, format);
    wake_printk_(site->level, &origin, "%s%s: %pV", prefix, site->module, &message);
    va_end(arguments);
}

/* As in user space, but a record holds under 1 KiB, so each row is one. */
static inline __cold void wake_print_bytes_(const struct wake_site_ *site, const char *label,
                                            const void *bytes, size_t length)
{
    enum { wake_row_ = 16, wake_kept_ = 4096 };
    size_t kept = bytes ? min_t(size_t, length, wake_kept_) : 0, at;

    wake_print_(site, 'H', "%s (%zu byte%s)%s\n", label, length, length == 1 ? "" : "s",
                bytes ? "" : " (null)");
    for (at = 0; at < kept; at += wake_row_) {
        const char *row = (const char *)bytes + at;
        int count = min_t(size_t, kept - at, wake_row_), i;
        char text[wake_row_];

        for (i = 0; i < count; i++)
            text[i] = row[i] >= ' ' && row[i] <= '~' ? row[i] : '.';
        wake_print_(site, 'H', "%04zx  %*ph%*s  |%.*s|\n", at, count, row, 3 * (wake_row_ - count),
                    "", count, text);
    }
    if (bytes && kept < length)
        wake_print_(site, 'H', "...[cut]\n");
}

static __always_inline void wake_print_mark_(const struct wake_site_ *site, char kind)
{
    wake_print_(site, kind, "%s: %c\n", site->debug->function, kind == 'E' ? '[' : ']');
}

#endif
