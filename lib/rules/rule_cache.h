/* A private, checked copy of a trace's rules. Bringing it up to date costs only what is new. */
#ifndef WAKE_RULES_RULE_CACHE_H
#define WAKE_RULES_RULE_CACHE_H

#include "lib/format/image.h"
#include "lib/rules/rules.h"

/* All zero is an empty one. One thread at a time may use it. */
struct wake_rule_cache {
    struct wake_rules rules; /* it may hold rules that are overridden, or whose time is up */
    uint64_t trace_id, version;
    uint64_t next_deadline; /* the first after rules.expired; 0 for none */
    bool is_updating;
};

#define WAKE_SCOPED_RULE_CACHE __attribute__((cleanup(wake_rule_cache_free))) struct wake_rule_cache
void wake_rule_cache_free(struct wake_rule_cache *cache);

/* False if there is no memory. */
bool wake_rule_cache_update(struct wake_rule_cache *cache, struct wake_image *image);

/*
 * Updates it, and ends the rules whose time is up, with a notice. Returns whether there were any.
 */
bool wake_rule_cache_expire(struct wake_rule_cache *cache, struct wake_image *image);

/* Replaces `rules` with those of the cache that still have an effect. */
void wake_rule_cache_condense(const struct wake_rule_cache *cache, struct wake_rules *rules);
/* The same for a trace. */
void wake_stored_rules(struct wake_image *image, struct wake_rules *rules);

#endif
