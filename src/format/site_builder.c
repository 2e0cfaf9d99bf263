#include "format/site_builder.h"

#include "format/layout.h"

/* Neighbouring rows mostly name the same file, function and module. */
struct recent_string {
    const char *text;
    uint32_t offset;
};

struct site_builder {
    const struct wake_site_source *source;
    struct wake_buffer strings;
    struct wake_stored_site *sites;
    uint32_t site_count;
    uint32_t *site_of_switch;
    uint32_t *cells; /* a hash table: the first row of each site, plus one */
    uint32_t cell_mask;
    struct recent_string format, file, func, module, class_name, file_of_module;
};

static uint32_t append_string(struct site_builder *builder, const char *text)
{
    uint32_t offset = (uint32_t)builder->strings.length;
    wake_buffer_add(&builder->strings, text, strlen(text) + 1);
    return offset;
}

static uint32_t share_string(struct site_builder *builder, struct recent_string *recent,
                             const char *text)
{
    if (recent->text != text)
        *recent = (struct recent_string){text, append_string(builder, text)};
    return recent->offset;
}

static uint32_t module_string(struct site_builder *builder, const struct wake_site_info *info)
{
    if (*info->module)
        return share_string(builder, &builder->module, info->module);
    if (builder->file_of_module.text != info->file) {
        char module[WAKE_MODULE_MAX];
        uint32_t offset = append_string(builder, wake_module_of_file(info->file, module));
        builder->file_of_module = (struct recent_string){info->file, offset};
    }
    return builder->file_of_module.offset;
}

static uint32_t store_site(struct site_builder *builder, const struct wake_site_info *info)
{
    struct wake_stored_site *site = &builder->sites[builder->site_count];
    site->format = share_string(builder, &builder->format, info->format);
    site->file = share_string(builder, &builder->file, info->file);
    site->func = share_string(builder, &builder->func, info->func);
    site->module = module_string(builder, info);
    site->class_name = share_string(builder, &builder->class_name, info->class_name);
    site->line = info->line;
    site->level = info->level;
    site->detail = info->detail;
    site->class_bit = info->class_bit;
    site->kind = info->kind;
    return builder->site_count++;
}

static uint32_t site_of_row(struct site_builder *builder, uint32_t row,
                            const struct wake_site_info *info)
{
    const struct wake_site_source *source = builder->source;
    uint32_t at = (uint32_t)wake_site_hash(info) & builder->cell_mask;
    for (; builder->cells[at]; at = (at + 1) & builder->cell_mask) {
        struct wake_site_info earlier;
        uint32_t its_switch = source->describe(source->context, builder->cells[at] - 1, &earlier);
        if (wake_site_equal(info, &earlier))
            return builder->site_of_switch[its_switch];
    }
    builder->cells[at] = row + 1;
    return store_site(builder, info);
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

void wake_site_body_build(struct wake_buffer *body, const struct wake_site_source *source)
{
    char strings_array[256];
    uint32_t scratch_array[64];
    WAKE_SCOPED_BUFFER scratch = WAKE_BUFFER_IN(scratch_array);
    struct site_builder builder = {.source = source, .strings = WAKE_BUFFER_IN(strings_array)};
    size_t cell_count = 2;
    while (cell_count <= source->row_count + source->row_count / 4)
        cell_count *= 2;
    builder.cell_mask = (uint32_t)cell_count - 1;
    builder.cells =
        wake_buffer_add_zeros(&scratch, (cell_count + source->switch_count) * sizeof(uint32_t));
    struct wake_sites_body *head =
        (void *)wake_buffer_reserve(body, sizeof *head + source->row_count * sizeof *builder.sites);
    if (!builder.cells || !head) {
        body->failed = true;
        return;
    }
    builder.site_of_switch = builder.cells + cell_count;
    builder.sites = (void *)(head + 1);

    uint32_t object = append_string(&builder, source->object);
    join_rows(&builder);
    *head =
        (struct wake_sites_body){builder.site_count, source->switch_count, object, source->traits};
    body->length += sizeof *head + builder.site_count * sizeof *builder.sites;
    wake_buffer_add(body, builder.site_of_switch, source->switch_count * sizeof(uint32_t));
    wake_buffer_add(body, builder.strings.data, builder.strings.length);
    body->failed |= builder.strings.failed;
    wake_buffer_free(&builder.strings);
}
