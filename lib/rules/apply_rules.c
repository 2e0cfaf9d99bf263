#include "lib/rules/apply_rules.h"

#include <errno.h>

#include "lib/base/hash.h"
#include "lib/format/clock.h"
#include "lib/format/notice_ring.h"
#include "lib/format/rule_store.h"

/* Each retry means that another change succeeded. The bound is for a scribbled trace. */
enum { APPLY_ATTEMPTS = 10000 };

uint64_t wake_stored_rules(struct wake_image *image, struct wake_rules *rules)
{
    uint64_t array[64];
    WAKE_SCOPED_BUFFER bytes = WAKE_BUFFER_IN(array);
    uint64_t version = wake_rule_store_read(image, &bytes);
    wake_rules_load(rules, bytes.data, bytes.length);
    rules->rules.failed |= bytes.failed;
    return version;
}

static void set_limit(struct wake_image *image, const struct wake_site_block *block, uint32_t index,
                      const struct wake_verdict *verdict)
{
    struct wake_rate_limit *rate_limits = wake_site_rate_limits(image, block, verdict->limit != 0);
    if (rate_limits && (rate_limits[index].limit != verdict->limit ||
                        rate_limits[index].period_ms != verdict->period_ms)) {
        rate_limits[index].period_ms = verdict->period_ms;
        rate_limits[index].window = 0;
        rate_limits[index].limit = verdict->limit;
    }
}

/* Stores only what differs, and only while `version` is current, so a slow writer undoes little. */
static bool store_if_current(const struct wake_image *image, uint64_t version,
                             _Atomic uint8_t *place, uint8_t value)
{
    if (atomic_load_explicit(place, memory_order_relaxed) == value)
        return true;
    if (image->header->rules_current != version)
        return false;
    atomic_store_explicit(place, value, memory_order_release);
    return true;
}

static void set_switches(struct wake_image *image, uint64_t version, const struct wake_rules *rules,
                         const struct wake_site_body *body, const struct wake_site_block *block)
{
    for (uint32_t i = 0; i < block->site_count; i++) {
        struct wake_site_info info;
        wake_site_body_info(body, i, &info);
        struct wake_verdict verdict = {.flags = wake_default_flags(&info)};
        if (wake_rules_count(rules))
            verdict = wake_rules_judge(rules, &info, verdict.flags);
        if (!store_if_current(image, version, &block->states[i].flags, (uint8_t)verdict.flags))
            return;
        if (verdict.flags & WAKE_FLAG_ASK || block->block->rate_limits)
            set_limit(image, block, i, &verdict);
    }
    for (uint32_t i = 0; i < block->switch_count; i++) {
        uint32_t site = body->site_of_switch[i];
        if (site < block->site_count &&
            !store_if_current(image, version, &block->switches[i],
                              wake_switch_value(block->states[site].flags)))
            return;
    }
}

static bool still_current(const struct wake_image *image, uint64_t version)
{
    /* Pairs with the swap of the rules: either we see the new ones, or their writer our stores. */
    atomic_thread_fence(memory_order_seq_cst);
    return image->header->rules_current == version;
}

static uint64_t first_deadline(const struct wake_rules *rules)
{
    uint64_t first = 0;
    for (size_t i = 0; i < wake_rules_count(rules); i++) {
        uint64_t deadline = wake_rules_at(rules, i)->deadline;
        if (deadline && (!first || deadline < first))
            first = deadline;
    }
    return first;
}

static void set_all_switches(struct wake_image *image)
{
    for (int attempt = 0; attempt < APPLY_ATTEMPTS; attempt++) {
        WAKE_SCOPED_RULES rules = {0};
        WAKE_SCOPED_SITE_WALK walk = {0};
        uint64_t version = wake_stored_rules(image, &rules);
        if (rules.rules.failed)
            return;
        while (wake_site_walk_next(image, &walk))
            set_switches(image, version, &rules, &walk.body, &walk.block);
        image->header->next_deadline = first_deadline(&rules);
        if (still_current(image, version))
            return;
    }
}

void wake_apply_rules_to_block(struct wake_image *image, const struct wake_buffer *bytes,
                               const struct wake_site_block *block)
{
    struct wake_site_body body;
    for (int attempt = 0; attempt < APPLY_ATTEMPTS && wake_site_body_parse(&body, bytes);
         attempt++) {
        WAKE_SCOPED_RULES rules = {0};
        uint64_t version = wake_stored_rules(image, &rules);
        set_switches(image, version, &rules, &body, block);
        if (still_current(image, version))
            return;
    }
}

static int store_rules(struct wake_image *image, uint64_t version, const struct wake_rules *rules)
{
    WAKE_SCOPED_BUFFER bytes = {0};
    wake_rules_save(rules, &bytes);
    if (bytes.failed || rules->rules.failed)
        return -ENOMEM;
    /* Ahead of the switches, so that a deadline holds even if its command is killed half way. */
    uint64_t deadline = first_deadline(rules);
    uint64_t known = image->header->next_deadline;
    if (deadline && (!known || deadline < known))
        image->header->next_deadline = deadline;
    return wake_rule_store_write(image, version, &bytes);
}

static int try_change(struct wake_image *image, const struct wake_rules *batch, bool reset)
{
    WAKE_SCOPED_RULES rules = {0};
    uint64_t version = wake_stored_rules(image, &rules);
    if (reset)
        wake_rules_reset(&rules);
    int result = wake_rules_remember(&rules, batch);
    return result < 0 ? result : store_rules(image, version, &rules);
}

int wake_apply_rules(struct wake_image *image, const struct wake_rules *batch, bool reset)
{
    int result = -EAGAIN;
    wake_apply_deadlines(image);
    for (int attempt = 0; attempt < APPLY_ATTEMPTS && result == -EAGAIN; attempt++)
        result = try_change(image, batch, reset);
    if (result == 0)
        set_all_switches(image);
    return result;
}

static int try_expire(struct wake_image *image, uint64_t now)
{
    char array[sizeof((struct wake_stored_notice *)NULL)->text];
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(array);
    WAKE_SCOPED_RULES rules = {0};
    uint64_t version = wake_stored_rules(image, &rules);
    const char *previous = "";
    for (size_t i = 0; i < wake_rules_count(&rules); i++) {
        const struct wake_rule *rule = wake_rules_at(&rules, i);
        const char *typed = wake_rules_string(&rules, rule->text);
        if (rule->deadline && rule->deadline <= now && strcmp(typed, previous) != 0) {
            wake_buffer_add_text(&text, text.length ? "; " : "");
            wake_buffer_add_text(&text, typed);
            previous = typed;
        }
    }
    if (!wake_rules_expire(&rules, now))
        return 0;
    int result = store_rules(image, version, &rules);
    if (result == 0)
        wake_notice_add(image, WAKE_NOTICE_CONTROL, 0, "time is up for: ", wake_buffer_text(&text));
    return result;
}

bool wake_apply_deadlines(struct wake_image *image)
{
    uint64_t deadline = image->header->next_deadline;
    uint64_t now = wake_boot_ns();
    if (!deadline || now < deadline)
        return false;
    int result = -EAGAIN;
    for (int attempt = 0; attempt < APPLY_ATTEMPTS && result == -EAGAIN; attempt++)
        result = try_expire(image, now);
    set_all_switches(image);
    return true;
}

static void collect_matches(struct wake_image *image, const struct wake_rules *batch,
                            struct wake_buffer *hashes)
{
    WAKE_SCOPED_SITE_WALK walk = {0};
    while (wake_site_walk_next(image, &walk)) {
        for (uint32_t i = 0; i < walk.block.site_count; i++) {
            struct wake_site_info info;
            wake_site_body_info(&walk.body, i, &info);
            if (!wake_rules_match(batch, &info))
                continue;
            uint64_t hash =
                wake_hash_text(wake_hash_text(wake_site_hash(&info), info.file), info.class_name);
            hash = wake_hash_word(hash, info.kind) | 1;
            wake_buffer_add(hashes, &hash, sizeof hash);
        }
    }
}

size_t wake_count_matching_sites(struct wake_image *image, const struct wake_rules *batch)
{
    uint64_t hash_array[32];
    uint64_t cell_array[65];
    WAKE_SCOPED_BUFFER hashes = WAKE_BUFFER_IN(hash_array);
    WAKE_SCOPED_BUFFER table = WAKE_BUFFER_IN(cell_array);
    collect_matches(image, batch, &hashes);
    size_t count = hashes.length / sizeof(uint64_t);
    size_t cell_count = 2 * count + 1;
    uint64_t *cells = wake_buffer_add_zeros(&table, cell_count * sizeof *cells);
    if (!cells)
        return count;
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = ((const uint64_t *)(void *)hashes.data)[i];
        size_t at = hash % cell_count;
        while (cells[at] && cells[at] != hash)
            at = (at + 1) % cell_count;
        distinct += !cells[at];
        cells[at] = hash;
    }
    return distinct;
}
