#include "tool/archive/catalog.h"

#include <stdlib.h>

enum { SITES_BODY_SIZE = 1 << 20, SITE_OVERHEAD = sizeof(struct site) + 64 };
enum {
    SITE_REACHED = 1,
    SITE_UNLOADED = 2,
    SITE_PRIVATE = 4,
    SITE_HAS_FIELDS = 8,
    SITE_CONDITIONAL = 16,
};

/* It is the `cache` of its site. */
struct catalog_entry {
    struct site *site;
    struct row_schema *schemas;
    uint32_t id;
    bool queued;
    bool is_past; /* only an earlier recorder has met it, so later files go without */
};

static struct catalog_entry **grow_list(struct catalog_entry **list, size_t *capacity, size_t count)
{
    return (struct catalog_entry **)must_grow((void *)list, capacity, count + 1,
                                              sizeof(struct catalog_entry *));
}

static void enqueue(struct catalog *catalog, struct catalog_entry *entry)
{
    if (entry->queued)
        return;
    catalog->queue = grow_list(catalog->queue, &catalog->queue_capacity, catalog->queued);
    catalog->queue[catalog->queued++] = entry;
    entry->queued = true;
}

static struct catalog_entry *add_entry(struct catalog *catalog, struct site *site, uint32_t id)
{
    struct catalog_entry *entry = site->cache = must_allocate(1, sizeof *entry);
    entry->site = site;
    entry->id = catalog->last_id = id;
    entry->is_past = true;
    catalog->entries = grow_list(catalog->entries, &catalog->capacity, catalog->count);
    catalog->entries[catalog->count++] = entry;
    return entry;
}

void catalog_resume(struct catalog *catalog, const struct site_table *stored)
{
    for (uint32_t id = 0; id < stored->by_id.capacity; id++) {
        const struct site *old = site_table_find(stored, id);
        struct site *site =
            old ? site_table_intern(&catalog->table, &old->info, old->object) : NULL;
        if (site && !site->cache)
            add_entry(catalog, site, id);
        else if (site)
            catalog->last_id = id;
    }
}

static unsigned state_of(const struct site *site)
{
    return (site->reached ? SITE_REACHED : 0U) | (site->unloaded ? SITE_UNLOADED : 0U) |
           (site->private_switch ? SITE_PRIVATE : 0U) |
           (site->is_conditional ? SITE_CONDITIONAL : 0U);
}

/* Returns whether that changed anything. */
static bool take_state(struct site *site, const struct site *from)
{
    struct site before = *site;
    site->flags = from->flags;
    site->limit = from->limit;
    site->period_ms = from->period_ms;
    site->held = from->held;
    site->reached |= from->reached;
    site->unloaded = from->unloaded;
    site->private_switch = from->private_switch;
    site->is_conditional = from->is_conditional;
    return site->flags != before.flags || site->limit != before.limit ||
           site->period_ms != before.period_ms || site->held != before.held ||
           state_of(site) != state_of(&before);
}

static struct catalog_entry *enter(struct catalog *catalog, const struct site *original)
{
    struct site *site = site_table_intern(&catalog->table, &original->info, original->object);
    uint32_t next_id = catalog->last_id ? catalog->last_id + 1 : WAKE_ID_FIRST_SITE;
    if (!site->cache && next_id == ARCHIVE_SITE_IDS)
        return NULL;
    struct catalog_entry *entry = site->cache ? site->cache : add_entry(catalog, site, next_id);
    if (take_state(site, original) || entry->is_past)
        enqueue(catalog, entry);
    entry->is_past = false;
    return entry;
}

void catalog_note(struct catalog *catalog, const struct site *site)
{
    enter(catalog, site);
}

struct row_schema *catalog_use(struct catalog *catalog, const struct site *site)
{
    struct catalog_entry *entry = enter(catalog, site);
    if (entry && !entry->schemas)
        entry->schemas = schemas_of_site(entry->id, &entry->site->info);
    return entry ? entry->schemas : NULL;
}

void catalog_queue_again(struct catalog *catalog, bool used_only)
{
    for (size_t i = 0; i < catalog->count; i++)
        if (used_only ? catalog->entries[i]->schemas != NULL : !catalog->entries[i]->is_past)
            enqueue(catalog, catalog->entries[i]);
}

enum { SITE_FIELD_FULL_FUNC = 1, SITE_FIELD_LETTERS = 2 };

static void field_write(struct wake_buffer *out, unsigned key, const char *text)
{
    if (!text)
        return;
    put_number(out, key);
    put_number(out, strlen(text) + 1);
    wake_buffer_add(out, text, strlen(text) + 1);
}

static void site_write(const struct site *site, struct wake_buffer *out)
{
    const struct wake_site_info *info = &site->info;
    bool has_fields = info->full_func || info->letters;
    const uint64_t numbers[] = {info->line,   info->level,
                                info->detail, info->class_bit,
                                info->kind,   info->traits,
                                site->flags,  state_of(site) | (has_fields ? SITE_HAS_FIELDS : 0),
                                site->limit,  site->period_ms,
                                site->held};
    const char *const texts[] = {site->object, info->class_name, info->module,
                                 info->file,   info->func,       info->format};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        put_number(out, numbers[i]);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        put_text(out, texts[i]);
    field_write(out, SITE_FIELD_FULL_FUNC, info->full_func);
    field_write(out, SITE_FIELD_LETTERS, info->letters);
    if (has_fields)
        put_number(out, 0);
}

/* Fields that not every site has: each is a key and a counted value. A key of 0 ends them. */
static void fields_read(struct wake_site_info *info, struct byte_cursor *in)
{
    struct byte_cursor value;
    for (uint64_t key; (key = take_number(in)) && take_part(in, take_number(in), &value);)
        if (key == SITE_FIELD_FULL_FUNC && memchr(value.next, '\0', value.left))
            info->full_func = (const char *)value.next;
        else if (key == SITE_FIELD_LETTERS && memchr(value.next, '\0', value.left))
            info->letters = (const char *)value.next;
}

static void site_read(struct site *site, struct byte_cursor *in)
{
    struct wake_site_info *info = &site->info;
    info->line = (uint32_t)take_at_most(in, UINT32_MAX);
    info->level = (uint8_t)take_at_most(in, WAKE_LEVEL_TRACE);
    info->detail = (uint8_t)take_at_most(in, 9);
    info->class_bit = (uint8_t)take_at_most(in, 31);
    info->kind = (uint8_t)take_at_most(in, WAKE_KIND_TEXT_);
    info->traits = (uint8_t)take_at_most(in, UINT8_MAX);
    site->flags = (unsigned)take_at_most(in, WAKE_FLAGS_ALL);
    uint64_t state = take_number(in);
    site->reached = state & SITE_REACHED;
    site->unloaded = state & SITE_UNLOADED;
    site->private_switch = state & SITE_PRIVATE;
    site->is_conditional = state & SITE_CONDITIONAL;
    site->limit = (uint32_t)take_at_most(in, UINT32_MAX);
    site->period_ms = (uint32_t)take_at_most(in, UINT32_MAX);
    site->held = take_number(in);
    site->object = take_text(in);
    info->class_name = take_text(in);
    info->module = take_text(in);
    info->file = take_text(in);
    info->func = take_text(in);
    info->format = take_text(in);
    info->full_func = info->letters = NULL;
    if (state & SITE_HAS_FIELDS)
        fields_read(info, in);
}

size_t catalog_describe(const struct catalog *catalog, struct wake_buffer *out)
{
    size_t count = 0;
    for (uint64_t before = 0; count < catalog->queued && out->length < SITES_BODY_SIZE; count++) {
        const struct catalog_entry *entry = catalog->queue[count];
        put_signed(out, entry->id - before);
        site_write(entry->site, out);
        before = entry->id;
    }
    return count;
}

void catalog_dequeue(struct catalog *catalog, size_t count)
{
    for (size_t i = 0; i < count; i++)
        catalog->queue[i]->queued = false;
    catalog->queued -= count;
    memmove((void *)catalog->queue, (void *)(catalog->queue + count),
            catalog->queued * sizeof(struct catalog_entry *));
}

void catalog_free(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++)
        schemas_free(catalog->entries[i]->schemas);
    site_table_free(&catalog->table);
    free((void *)catalog->entries);
    free((void *)catalog->queue);
}

static struct site *adopt_site(struct site_table *table, const struct site *from, bool is_latest)
{
    size_t known = table->by_hash.count;
    struct site *site = site_table_intern(table, &from->info, from->object);
    if (is_latest || table->by_hash.count > known)
        take_state(site, from);
    return site;
}

void sites_merge(struct site_table *table, const struct site_table *from, bool is_latest)
{
    for (size_t i = 0; i < from->sites.count; i++)
        adopt_site(table, from->sites.items[i], is_latest);
    for (size_t i = 0; i < from->removed.count; i++)
        adopt_site(table, from->removed.items[i], is_latest);
}

bool sites_read(struct site_table *table, struct byte_cursor in, uint64_t *allowance,
                bool is_latest)
{
    for (uint64_t id = 0; in.left;) {
        struct site read = {0};
        size_t left = in.left;
        id += take_signed(&in);
        site_read(&read, &in);
        if (in.failed || id < WAKE_ID_FIRST_SITE || id >= ARCHIVE_SITE_IDS)
            return false;
        size_t size = left - in.left + SITE_OVERHEAD, known = table->by_hash.count;
        if (size > *allowance)
            return false;
        site_table_bind(table, (uint32_t)id, adopt_site(table, &read, is_latest));
        if (table->by_hash.count > known)
            *allowance -= size;
    }
    return true;
}

void program_write(const struct program *program, struct wake_buffer *out)
{
    put_text(out, program->name);
    put_text(out, program->host);
    put_text(out, program->executable);
    put_text(out, program->output);
    put_number(out, program->build_id_length);
    put_bytes(out, program->build_id, program->build_id_length);
    put_number(out, program->has_sink);
    put_number(out, program->pid);
    put_number(out, program->start_ns);
    put_number(out, program->active_ns);
    put_number(out, program->state);
    put_number(out, (uint8_t)program->signal);
    put_number(out, program->counter_id);
}

bool program_read(struct program *program, struct byte_cursor in)
{
    program->name = take_text(&in);
    program->host = take_text(&in);
    program->executable = take_text(&in);
    program->output = take_text(&in);
    program->build_id_length = take_at_most(&in, 32);
    program->build_id = take_bytes(&in, program->build_id_length);
    program->has_sink = (uint32_t)take_at_most(&in, UINT32_MAX);
    program->pid = (uint32_t)take_at_most(&in, UINT32_MAX);
    program->start_ns = take_number(&in);
    program->active_ns = take_number(&in);
    program->state = (enum run_state)take_at_most(&in, STATE_DIED);
    program->signal = (int)take_at_most(&in, UINT8_MAX);
    program->counter_id = in.left ? take_number(&in) : 0;
    return !in.failed;
}
