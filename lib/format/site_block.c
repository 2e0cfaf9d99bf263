#include "lib/format/site_block.h"

#include "lib/format/record.h"

bool wake_site_body_parse(struct wake_site_body *body, const struct wake_buffer *bytes)
{
    const struct wake_sites_body *head = (const void *)bytes->data;
    if (bytes->length <= sizeof *head || bytes->data[bytes->length - 1])
        return false;
    size_t strings = sizeof *head + head->site_count * sizeof *body->sites +
                     head->switch_count * sizeof *body->site_of_switch;
    if (strings >= bytes->length)
        return false;
    body->head = head;
    body->sites = (const void *)(head + 1);
    body->site_of_switch = (const void *)(body->sites + head->site_count);
    body->strings = bytes->data + strings;
    body->strings_size = bytes->length - strings;
    return true;
}

const char *wake_site_body_string(const struct wake_site_body *body, uint32_t offset)
{
    return offset < body->strings_size ? body->strings + offset : "";
}

/* The string of which `func` is the end, if there is more of it. */
static const char *stored_full_func(const struct wake_site_body *body, uint32_t func)
{
    uint32_t start = func < body->strings_size ? func : 0;
    while (start && body->strings[start - 1] && func - start < WAKE_FULL_FUNC_MAX)
        start--;
    return start && start < func ? body->strings + start : NULL;
}

void wake_site_body_info(const struct wake_site_body *body, uint32_t index,
                         struct wake_site_info *info)
{
    const struct wake_stored_site *site = &body->sites[index];
    *info = (struct wake_site_info){
        .file = wake_site_body_string(body, site->file),
        .func = wake_site_body_string(body, site->func),
        .module = wake_site_body_string(body, site->module),
        .format = wake_site_body_string(body, site->format),
        .class_name = wake_site_body_string(body, site->class_name),
        .line = site->line,
        .level = site->level & 7,
        .detail = site->detail & 15,
        .class_bit = site->class_bit & 31,
        .kind = site->kind % WAKE_STORED_BRACES,
        .traits = (uint8_t)body->head->traits,
        .full_func = stored_full_func(body, site->func),
    };
    if (site->kind & WAKE_STORED_BRACES)
        info->letters =
            wake_site_body_string(body, site->format + (uint32_t)strlen(info->format) + 1);
}

static uint64_t states_size(const struct wake_site_body *body)
{
    return wake_round_up(body->head->site_count * sizeof(struct wake_site_state), 8);
}

static bool locate_parts(struct wake_image *image, const struct wake_block_ref *found,
                         const struct wake_site_body *body, struct wake_site_block *block)
{
    size_t map = (size_t)((const char *)body->site_of_switch - (const char *)body->head);
    *block = (struct wake_site_block){
        .block = found->block,
        .shared_site_of_switch = (const void *)((const char *)(found->block + 1) + map),
        .states = wake_image_at(image, wake_block_extra(found), states_size(body)),
        .switches_offset = found->block->switches,
        .first_id = found->block->first_id,
        .site_count = body->head->site_count,
        .switch_count = body->head->switch_count,
    };
    atomic_signal_fence(memory_order_seq_cst);
    block->switches = wake_image_at(image, block->switches_offset, block->switch_count);
    return block->states && block->switches && block->switches_offset >= image->geometry.heap &&
           block->first_id >= WAKE_ID_FIRST_SITE &&
           (uint64_t)block->first_id + block->site_count <= WAKE_SITE_ID_MAX;
}

static bool write_site_block(struct wake_image *image, struct wake_block_ref *wanted,
                             const struct wake_site_body *body, bool own_pages)
{
    uint64_t alignment = own_pages ? image->geometry.page_size : 8;
    uint64_t switches =
        wake_image_allocate(image, wake_round_up(body->head->switch_count, alignment), alignment);
    if (!switches || !wake_block_write(image, wanted, body->head, states_size(body)))
        return false;
    wanted->block->switches = switches;
    wanted->block->first_id =
        WAKE_ID_FIRST_SITE + atomic_fetch_add(&image->header->site_ids, body->head->site_count);
    wake_catalog_link(image, wanted);
    return true;
}

bool wake_site_block_add(struct wake_image *image, const struct wake_buffer *bytes, bool own_pages,
                         struct wake_site_block *block)
{
    struct wake_site_body body;
    if (bytes->failed || bytes->length > UINT32_MAX || !wake_site_body_parse(&body, bytes))
        return false;
    struct wake_block_ref wanted =
        wake_block_describe(WAKE_BLOCK_SITES, bytes->data, bytes->length);
    return (wake_catalog_find(image, &wanted) ||
            write_site_block(image, &wanted, &body, own_pages)) &&
           locate_parts(image, &wanted, &body, block);
}

bool wake_site_walk_next(struct wake_image *image, struct wake_site_walk *walk)
{
    struct wake_block_ref found;
    while (wake_catalog_next(image, &walk->catalog, &found)) {
        if (found.kind == WAKE_BLOCK_CRASH ||
            (walk->skip && walk->skip(walk->context, found.offset)))
            continue;
        if (wake_block_read(&found, &walk->bytes)) {
            if (found.kind != WAKE_BLOCK_SITES)
                continue;
            walk->offset = found.offset;
            if (wake_site_body_parse(&walk->body, &walk->bytes) &&
                locate_parts(image, &found, &walk->body, &walk->block))
                return true;
        }
        walk->catalog.damage = found.offset;
    }
    return false;
}

void wake_site_walk_end(struct wake_site_walk *walk)
{
    wake_buffer_free(&walk->bytes);
}

struct wake_rate_limit *wake_site_rate_limits(struct wake_image *image,
                                              const struct wake_site_block *block, bool create)
{
    uint64_t size = block->site_count * sizeof(struct wake_rate_limit);
    uint64_t offset = block->block->rate_limits;
    if (!offset && create) {
        uint64_t made = wake_image_allocate(image, size, 8);
        if (atomic_compare_exchange_strong(&block->block->rate_limits, &offset, made))
            offset = made;
    }
    return offset >= image->geometry.heap ? wake_image_at(image, offset, size) : NULL;
}
