/* The sites of one ELF object, as a block of the catalog. */
#ifndef WAKE_FORMAT_SITE_BLOCK_H
#define WAKE_FORMAT_SITE_BLOCK_H

#include "lib/format/catalog.h"
#include "lib/format/site.h"

/* Where a block's changing parts are in the image. All bounds have been checked. */
struct wake_site_block {
    struct wake_block *block;
    const uint32_t *shared_site_of_switch; /* check each value before use */
    struct wake_site_state *states;
    _Atomic uint8_t *switches;
    uint64_t switches_offset;
    uint32_t first_id, site_count, switch_count;
};

/* A private body, which nobody can change after it has been checked. */
struct wake_site_body {
    const struct wake_sites_body *head;
    const struct wake_stored_site *sites;
    const uint32_t *site_of_switch;
    const char *strings;
    size_t strings_size;
};

bool wake_site_body_parse(struct wake_site_body *body, const struct wake_buffer *bytes);
const char *wake_site_body_string(const struct wake_site_body *body, uint32_t offset);
void wake_site_body_info(const struct wake_site_body *body, uint32_t index,
                         struct wake_site_info *info);

/*
 * Finds the block with this body, or else adds it; so a plugin that is loaded again gets its old
 * ids and switches. With `own_pages` the switches can be mapped elsewhere.
 */
bool wake_site_block_add(struct wake_image *image, const struct wake_buffer *bytes, bool own_pages,
                         struct wake_site_block *block);

/* Visits each block of sites in a trace. All zero is the start. */
struct wake_site_walk {
    struct wake_catalog_walk catalog;
    struct wake_buffer bytes;
    struct wake_site_body body;
    struct wake_site_block block;
    uint64_t offset; /* of the block */
    /* If not NULL: blocks for which it returns true are passed over unread. */
    bool (*skip)(void *context, uint64_t offset);
    void *context;
};

#define WAKE_SCOPED_SITE_WALK __attribute__((cleanup(wake_site_walk_end))) struct wake_site_walk
bool wake_site_walk_next(struct wake_image *image, struct wake_site_walk *walk);
void wake_site_walk_end(struct wake_site_walk *walk);

/* NULL if no limit has ever applied to the block and `create` is false, or if there is no room. */
struct wake_rate_limit *wake_site_rate_limits(struct wake_image *image,
                                              const struct wake_site_block *block, bool create);

#endif
