/* The sites of one target: each once, found by description or by the id that records carry. */
#ifndef WAKE_TOOL_MODEL_SITE_TABLE_H
#define WAKE_TOOL_MODEL_SITE_TABLE_H

#include "tool/model/target.h"

struct site_array {
    struct site **items;
    size_t count, capacity;
};

/* All zero is an empty table. */
struct site_table {
    struct site_array sites, removed;
    struct site_array by_hash, by_id;
    struct site_array sorted;
};

void site_table_free(struct site_table *table);

/* The site with this description; a new one gets its own copy of the strings, and default flags. */
struct site *site_table_intern(struct site_table *table, const struct wake_site_info *info,
                               const char *object);
void site_table_bind(struct site_table *table, uint32_t id, struct site *site);

static inline struct site *site_table_find(const struct site_table *table, uint32_t id)
{
    return id < table->by_id.capacity ? table->by_id.items[id] : NULL;
}

/* Ordered by file, line and level, so that it does not depend on the linker. */
void site_table_list(struct site_table *table, struct site_list *list);

#endif
