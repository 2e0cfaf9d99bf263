/* What the module knows of each descriptor of dynamic debug. */
#ifndef WAKE_KERNEL_SITES_H
#define WAKE_KERNEL_SITES_H

#include <linux/jiffies.h>
#include <linux/module.h>

#include "kernel/capture.h"
#include "kernel/interface.h"
#include "lib/format/keeping.h"
#include "lib/format/rate_limit.h"
#include "lib/format/site_block.h"

struct kernel_site {
    /* What a call reads. */
    uint8_t flags; /* enum wake_flag; WAKE_FLAG_ASK stands for a limit */
    uint8_t level, kind;
    bool was_keyed; /* its code may be running though it does not print */
    uint32_t id;
    unsigned long last_jiffies;
    struct capture_plan *plan; /* NULL if its text is stored */
    struct wake_site_state *state;
    struct wake_rate_limit *rate_limit;
    uint32_t limit, period_ms;

    struct hlist_node node;
    struct _ddebug *descriptor; /* safe to use only in its own call, or in a walk */
    struct site_group *group;
    uint32_t index; /* in its block */

    /* For switches.c. */
    bool is_judged;
    uint8_t start_flags, base_flags, ruled_flags, written_flags;
    uint8_t outside_mask, outside_flags;
};

/* Sites of one module that share a block. */
struct site_group {
    struct list_head link;
    struct wake_site_block block;
    struct wake_site_body body;
    enum kernel_obstacle obstacle;
    bool is_linked; /* built with WAKE_KERNEL_RECORD */
    size_t count;
    struct kernel_site sites[];
};

/* Safe in any context. A site lasts as long as its code. NULL if it is unknown. */
struct kernel_site *site_find(const struct _ddebug *descriptor);

/* The caller of these holds the lock of switches.c. A module of NULL is all of them. */
void sites_add(const struct module *module);
void sites_remove(const struct module *module);

/* Whether its limit lets this call through. */
static __always_inline bool site_admits(const struct kernel_site *site, unsigned flags)
{
    return likely(!(flags & WAKE_FLAG_ASK)) ||
           wake_rate_limit_admits(READ_ONCE(site->rate_limit), READ_ONCE(site->limit),
                                  READ_ONCE(site->period_ms));
}

/* Call it once for each record. A record is rare if its site was silent for half a second. */
static __always_inline enum wake_worth site_next_worth(struct kernel_site *site)
{
    unsigned long now = jiffies, silence = now - READ_ONCE(site->last_jiffies);
    if (unlikely(silence)) {
        WRITE_ONCE(site->last_jiffies, now);
        atomic_store_explicit(&site->state->reached, 1, memory_order_relaxed);
    }
    if (site->level <= WAKE_LEVEL_WARN)
        return WAKE_WORTH_SEVERE;
    return silence >= HZ / 2 ? WAKE_WORTH_RARE : WAKE_WORTH_CHATTER;
}

#endif
