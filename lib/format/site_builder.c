#include "lib/format/site_builder.h"

#include "lib/base/hash.h"
#include "lib/format/layout.h"

/* This runs at every start, where its page faults and string hashing would be most of the cost. */

/* Neighbouring rows mostly name the very same file, function and module. */
struct recent_string {
    const char *text;
    uint64_t value; /* its hash, or its offset */
};

struct recent_strings {
    struct recent_string format, file, func, module, class_name, file_of_module, signature;
};

struct site_builder {
    const struct wake_site_source *source;
    uint32_t *cells; /* a hash table: the first row of each site, plus one */
    uint32_t cell_mask;
    uint32_t *site_of_switch;
    uint32_t site_count;
    size_t string_bytes; /* an estimate */
    struct wake_buffer *body;
    size_t strings_start;
    struct recent_strings recent;
};

static uint64_t recent_hash(struct site_builder *builder, struct recent_string *recent,
                            const char *text)
{
    if (recent->text != text) {
        size_t length = strlen(text);
        *recent = (struct recent_string){text, wake_hash_bytes(0, text, length)};
        builder->string_bytes += length / 2;
    }
    return recent->value;
}

/* Linkers merge equal formats. Copies that they leave apart are joined by whoever reads them. */
static uint64_t row_hash(struct site_builder *builder, const struct wake_site_info *info)
{
    uint64_t names = recent_hash(builder, &builder->recent.func, info->func) +
                     recent_hash(builder, &builder->recent.file, info->file) * 3 +
                     recent_hash(builder, &builder->recent.module, info->module) * 5;
    return wake_hash_word(wake_hash_word(names, (uintptr_t)info->format),
                          (uint64_t)info->line << 8 | info->level);
}

/* The instances of a template have different signatures, and are one site all the same. */
__attribute__((noinline)) static bool equal_once_complete(struct wake_site_info a,
                                                          struct wake_site_info b)
{
    struct wake_site_names of_a, of_b;
    wake_site_complete(&a, &of_a);
    wake_site_complete(&b, &of_b);
    return wake_site_equal(&a, &b);
}

static bool rows_are_one_site(const struct wake_site_info *a, const struct wake_site_info *b)
{
    return a->format == b->format && a->line == b->line &&
           (a->full_func == b->full_func ? wake_site_equal(a, b) : equal_once_complete(*a, *b));
}

static uint32_t site_of_row(struct site_builder *builder, uint32_t row,
                            const struct wake_site_info *info)
{
    const struct wake_site_source *source = builder->source;
    uint32_t at = (uint32_t)row_hash(builder, info) & builder->cell_mask;
    for (; builder->cells[at]; at = (at + 1) & builder->cell_mask) {
        struct wake_site_info earlier;
        uint32_t its_switch = source->describe(source->context, builder->cells[at] - 1, &earlier);
        if (rows_are_one_site(info, &earlier))
            return builder->site_of_switch[its_switch];
    }
    builder->cells[at] = row + 1;
    builder->string_bytes += strlen(info->format) + 1;
    return builder->site_count++;
}

static void join_rows(struct site_builder *builder)
{
    const struct wake_site_source *source = builder->source;
    memset(builder->site_of_switch, 0xff, source->switch_count * sizeof(uint32_t));
    for (uint32_t row = 0; row < source->row_count; row++) {
        struct wake_site_info info;
        uint32_t its_switch = source->describe(source->context, row, &info);
        if (its_switch < source->switch_count)
            builder->site_of_switch[its_switch] = site_of_row(builder, row, &info);
    }
}

static uint32_t append_string(struct site_builder *builder, const char *text)
{
    size_t offset = builder->body->length - builder->strings_start;
    wake_buffer_add(builder->body, text, strlen(text) + 1);
    return (uint32_t)offset;
}

static inline uint32_t share_string(struct site_builder *builder, struct recent_string *recent,
                                    const char *text)
{
    if (recent->text != text)
        *recent = (struct recent_string){text, append_string(builder, text)};
    return (uint32_t)recent->value;
}

static uint32_t module_string(struct site_builder *builder, const struct wake_site_info *info)
{
    struct recent_string *recent = &builder->recent.file_of_module;
    if (*info->module)
        return share_string(builder, &builder->recent.module, info->module);
    if (recent->text != info->file) {
        char module[WAKE_MODULE_MAX];
        *recent = (struct recent_string){
            info->file, append_string(builder, wake_module_of_file(info->file, module))};
    }
    return (uint32_t)recent->value;
}

/* A function's name is stored as the end of its full name. */
static uint32_t func_string(struct site_builder *builder, const struct wake_site_info *info)
{
    struct recent_string *recent = &builder->recent.signature;
    if (!info->full_func)
        return share_string(builder, &builder->recent.func, info->func);
    if (recent->text != info->full_func) {
        char name[WAKE_FULL_FUNC_MAX];
        const char *full = wake_full_func_of(info->full_func, info->func, name);
        full = full ? full : info->func;
        *recent = (struct recent_string){info->full_func, append_string(builder, full) +
                                                              strlen(full) - strlen(info->func)};
    }
    return (uint32_t)recent->value;
}

static void store_site(struct site_builder *builder, uint32_t index,
                       const struct wake_site_info *info)
{
    struct recent_strings *recent = &builder->recent;
    struct wake_stored_site site = {.line = info->line,
                                    .level = info->level,
                                    .detail = info->detail,
                                    .class_bit = info->class_bit,
                                    .kind = info->kind};
    if (info->letters) {
        site.kind |= WAKE_STORED_BRACES;
        site.format = append_string(builder, info->format);
        append_string(builder, info->letters);
    } else {
        site.format = share_string(builder, &recent->format, info->format);
    }
    site.file = share_string(builder, &recent->file, info->file);
    site.func = func_string(builder, info);
    site.module = module_string(builder, info);
    site.class_name = share_string(builder, &recent->class_name, info->class_name);
    memcpy(builder->body->data + sizeof(struct wake_sites_body) + index * sizeof site, &site,
           sizeof site);
}

static void write_body(struct site_builder *builder)
{
    const struct wake_site_source *source = builder->source;
    struct wake_buffer *body = builder->body;
    struct wake_sites_body head = {builder->site_count, source->switch_count, 0, source->traits};
    size_t map_start = sizeof head + builder->site_count * sizeof(struct wake_stored_site);
    builder->strings_start = map_start + source->switch_count * sizeof(uint32_t);
    if (!wake_buffer_expect(body, builder->strings_start + builder->string_bytes))
        return;
    memcpy(body->data, &head, sizeof head);
    memcpy(body->data + map_start, builder->site_of_switch,
           source->switch_count * sizeof(uint32_t));
    body->length = builder->strings_start;
    append_string(builder, source->object);

    builder->recent = (struct recent_strings){0};
    for (uint32_t row = 0, next = 0; row < source->row_count && next < builder->site_count; row++) {
        struct wake_site_info info;
        uint32_t its_switch = source->describe(source->context, row, &info);
        if (its_switch < source->switch_count && builder->site_of_switch[its_switch] == next)
            store_site(builder, next++, &info);
    }
}

void wake_site_body_build(struct wake_buffer *body, const struct wake_site_source *source)
{
    uint32_t scratch_array[64];
    WAKE_SCOPED_BUFFER scratch = WAKE_BUFFER_IN(scratch_array);
    size_t cell_count = 2;
    while (cell_count <= source->row_count + source->row_count / 4)
        cell_count *= 2;
    size_t scratch_size = (cell_count + source->switch_count) * sizeof(uint32_t);
    uint32_t *cells = wake_buffer_expect(&scratch, scratch_size)
                          ? wake_buffer_add_zeros(&scratch, scratch_size)
                          : NULL;
    if (!cells) {
        body->failed = true;
        return;
    }
    struct site_builder builder = {.source = source,
                                   .cells = cells,
                                   .cell_mask = (uint32_t)cell_count - 1,
                                   .site_of_switch = cells + cell_count,
                                   .body = body};
    join_rows(&builder);
    write_body(&builder);
}
