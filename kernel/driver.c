/* What the sites of a driver built with WAKE_KERNEL_RECORD call: see wakelog/kernel_record.h. */
#include <linux/ctype.h>
#include <wakelog.h>

#include "kernel/lanes.h"
#include "kernel/sites.h"

static __always_inline bool is_printed(const struct wake_site_ *here)
{
    return unlikely(wake_flags_(here->debug) & _DPRINTK_FLAGS_PRINT);
}

static __always_inline bool is_recorded(const struct wake_site_ *here)
{
    const struct kernel_site *site = here->state;
    return likely(site && READ_ONCE(site->flags) & WAKE_FLAG_RECORD);
}

/* A small letter for the level tells `wakelog show` that the trace has this line too. */
static struct wake_site_ for_printing(const struct wake_site_ *here, bool was_recorded)
{
    struct wake_site_ copy = *here;
    if (was_recorded)
        copy.level_letter = (char)tolower(copy.level_letter);
    return copy;
}

static noinline const struct wake_site_ *open_slowly(struct wake_site_ *here)
{
    struct kernel_site *site = READ_ONCE(here->state);
    if (!site) {
        site = site_find(here->debug);
        if (!site)
            return is_printed(here) ? here : NULL;
        WRITE_ONCE(here->state, site);
    }
    unsigned flags = READ_ONCE(site->flags);
    return (flags & WAKE_FLAG_RECORD || is_printed(here)) && site_admits(site, flags) ? here : NULL;
}

notrace const struct wake_site_ *wake_kernel_open(struct wake_site_ *here)
{
    const struct kernel_site *site = READ_ONCE(here->state);
    return likely(site && READ_ONCE(site->flags) == WAKE_FLAG_RECORD) ? here : open_slowly(here);
}
EXPORT_SYMBOL(wake_kernel_open);

static __always_inline bool record_message(struct kernel_site *site, const char *format,
                                           va_list *arguments)
{
    const struct capture_plan *plan = site->plan;
    struct lane *lane = lane_open(site_next_worth(site), plan ? plan->words : CAPTURE_TEXT_WORDS);
    if (unlikely(!lane))
        return false;
    uint64_t *to = lane_payload(lane);
    lane_close(lane, site->id,
               plan ? capture_arguments(to, plan, arguments)
                    : capture_text(to, "%pV", &(struct va_format){format, arguments}));
    return true;
}

static noinline __cold void print_message(const struct wake_site_ *here, bool was_recorded,
                                          const char *format, va_list *arguments)
{
    struct wake_site_ copy = for_printing(here, was_recorded);
    wake_print_(&copy, 'L', "%pV", &(struct va_format){format, arguments});
}

notrace void wake_kernel_log(const struct wake_site_ *here, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool was_recorded = is_recorded(here) && record_message(here->state, format, &arguments);
    va_end(arguments);
    if (is_printed(here)) {
        va_start(arguments, format);
        print_message(here, was_recorded, format, &arguments);
        va_end(arguments);
    }
}
EXPORT_SYMBOL(wake_kernel_log);

notrace void wake_kernel_log_words(const struct wake_site_ *here, const char *format, u64 a, u64 b,
                                   u64 c, u64 d)
{
    struct kernel_site *site = here->state;
    const struct capture_plan *plan = is_recorded(here) ? site->plan : NULL;
    if (unlikely(!plan || !plan->has_only_numbers || plan->step_count > 4 || is_printed(here))) {
        wake_kernel_log(here, format, a, b, c, d);
        return;
    }
    struct lane *lane = lane_open(site_next_worth(site), 4);
    if (unlikely(!lane))
        return;
    uint64_t *to = lane_payload(lane);
    to[0] = a & plan->masks[0];
    to[1] = b & plan->masks[1];
    to[2] = c & plan->masks[2];
    to[3] = d & plan->masks[3];
    lane_close(lane, site->id, to + plan->step_count);
}
EXPORT_SYMBOL(wake_kernel_log_words);

notrace void wake_kernel_hex(const struct wake_site_ *here, const char *label, const void *bytes,
                             size_t length)
{
    struct kernel_site *site = here->state;
    size_t words = min_t(size_t, 3 + length / sizeof(uint64_t), CAPTURE_BYTES_WORDS);
    struct lane *lane = is_recorded(here) ? lane_open(site_next_worth(site), words) : NULL;
    if (lane)
        lane_close(lane, site->id, capture_bytes(lane_payload(lane), bytes, length));
    if (is_printed(here)) {
        struct wake_site_ copy = for_printing(here, lane);
        wake_print_bytes_(&copy, label, bytes, length);
    }
}
EXPORT_SYMBOL(wake_kernel_hex);

notrace void wake_kernel_mark(const struct wake_site_ *here, char kind)
{
    struct kernel_site *site = here->state;
    /* Both ends of a scope go to one ring, so that neither outlasts the other. */
    struct lane *lane = is_recorded(here) ? lane_open(WAKE_WORTH_CHATTER, 1) : NULL;
    if (lane) {
        uint64_t *to = lane_payload(lane);
        site_next_worth(site);
        if (kind == 'X' && site->kind == WAKE_KIND_SCOPE_)
            *to++ = 0;
        lane_close(lane, site->id, to);
    }
    if (is_printed(here)) {
        struct wake_site_ copy = for_printing(here, lane);
        wake_print_mark_(&copy, kind);
    }
}
EXPORT_SYMBOL(wake_kernel_mark);
