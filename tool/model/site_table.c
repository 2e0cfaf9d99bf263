#include "tool/model/site_table.h"

#include <stdlib.h>

#include "lib/base/hash.h"
#include "tool/base/tree.h"

static void append_site(struct site_array *array, struct site *site)
{
    array->items =
        must_grow(array->items, &array->capacity, array->count + 1, sizeof(struct site *));
    array->items[array->count++] = site;
}

static void free_sites(struct site_array *array)
{
    for (size_t i = 0; i < array->count; i++) {
        free(array->items[i]->cache);
        free(array->items[i]);
    }
    free(array->items);
}

void site_table_free(struct site_table *table)
{
    free_sites(&table->sites);
    free_sites(&table->removed);
    free(table->by_hash.items);
    free(table->by_id.items);
    free(table->sorted.items);
    *table = (struct site_table){0};
}

static struct site **cell_for(const struct site_array *cells, const struct wake_site_info *info)
{
    size_t at = wake_hash_text(wake_site_hash(info), info->file) & (cells->capacity - 1);
    while (cells->items[at] && !wake_site_equal(&cells->items[at]->info, info))
        at = (at + 1) & (cells->capacity - 1);
    return &cells->items[at];
}

static void grow_cells(struct site_array *cells)
{
    struct site_array grown = {NULL, cells->count, cells->capacity ? cells->capacity * 4 : 64};
    grown.items = must_allocate(grown.capacity, sizeof(struct site *));
    for (size_t i = 0; i < cells->capacity; i++) {
        if (cells->items[i])
            *cell_for(&grown, &cells->items[i]->info) = cells->items[i];
    }
    free(cells->items);
    *cells = grown;
}

/* The strings follow the site in one block. */
static struct site *copy_site(const struct wake_site_info *info, const char *object)
{
    struct site draft = {.info = *info, .object = object, .flags = wake_default_flags(info)};
    const char **strings[] = {&draft.info.file,      &draft.info.func,       &draft.info.module,
                              &draft.info.format,    &draft.info.class_name, &draft.object,
                              &draft.info.full_func, &draft.info.letters};
    size_t count = sizeof strings / sizeof *strings;
    size_t size = sizeof draft;
    for (size_t i = 0; i < count; i++)
        size += *strings[i] ? strlen(*strings[i]) + 1 : 0;
    struct site *site = must_allocate(1, size);
    char *next = (char *)(site + 1);
    for (size_t i = 0; i < count; i++) {
        const char *original = *strings[i];
        if (!original)
            continue;
        *strings[i] = next;
        next = stpcpy(next, original) + 1;
    }
    *site = draft;
    return site;
}

struct site *site_table_intern(struct site_table *table, const struct wake_site_info *info,
                               const char *object)
{
    if (2 * table->by_hash.count >= table->by_hash.capacity)
        grow_cells(&table->by_hash);
    struct site **cell = cell_for(&table->by_hash, info);
    if (!*cell) {
        *cell = copy_site(info, object);
        table->by_hash.count++;
        append_site(info->kind == WAKE_KIND_REMOVED_ ? &table->removed : &table->sites, *cell);
    }
    return *cell;
}

void site_table_bind(struct site_table *table, uint32_t id, struct site *site)
{
    struct site_array *by_id = &table->by_id;
    by_id->items = must_grow(by_id->items, &by_id->capacity, (size_t)id + 1, sizeof(struct site *));
    by_id->items[id] = site;
}

static int compare_sites(const void *left, const void *right)
{
    const struct wake_site_info *a = &(*(struct site *const *)left)->info;
    const struct wake_site_info *b = &(*(struct site *const *)right)->info;
    int order = strcmp(a->file, b->file);
    order = order ? order : compare_numbers(a->line, b->line);
    order = order ? order : strcmp(a->module, b->module);
    order = order ? order : compare_numbers(a->level, b->level);
    order = order ? order : compare_numbers(a->detail, b->detail);
    order = order ? order : strcmp(a->func, b->func);
    order = order ? order : strcmp(a->format, b->format);
    return order ? order : strcmp(a->class_name, b->class_name);
}

void site_table_list(struct site_table *table, struct site_list *list)
{
    struct site_array *sorted = &table->sorted;
    if (sorted->count < table->sites.count) {
        while (sorted->count < table->sites.count)
            append_site(sorted, table->sites.items[sorted->count]);
        qsort(sorted->items, sorted->count, sizeof(struct site *), compare_sites);
    }
    *list = (struct site_list){sorted->items, table->removed.items, sorted->count,
                               table->removed.count};
}
