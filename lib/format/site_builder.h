/* Makes the body of a block of sites, with equal descriptions joined. */
#ifndef WAKE_FORMAT_SITE_BUILDER_H
#define WAKE_FORMAT_SITE_BUILDER_H

#include "lib/base/buffer.h"
#include "lib/format/site.h"

struct wake_site_source {
    const char *object;
    unsigned traits;
    uint32_t row_count, switch_count;
    /* Describes a row, and returns the index of its switch. An empty module is the default. */
    uint32_t (*describe)(const void *context, uint32_t row, struct wake_site_info *info);
    const void *context;
};

/* `body` starts empty. Sets `body->failed` if memory runs out. */
void wake_site_body_build(struct wake_buffer *body, const struct wake_site_source *source);

#endif
