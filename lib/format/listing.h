/* From a listing of wakelog/listed.h to a site, for the runtime and for readers of its file. */
#ifndef WAKE_FORMAT_LISTING_H
#define WAKE_FORMAT_LISTING_H

#include <string.h>

#include "lib/format/site.h"

/* For the slot with this index. Leaves the module and `full_func` for wake_site_complete. */
static inline void wake_listing_info(const struct wake_listing_ *listing, uint32_t index,
                                     uint8_t traits, struct wake_site_info *info)
{
    uint32_t bytes = (uint32_t)listing->wake_bytes;
    bool has_signature = strcmp(listing->wake_signature, listing->wake_func) != 0;
    *info = (struct wake_site_info){
        .file = listing->wake_file,
        .func = listing->wake_func,
        .module = listing->wake_module,
        .format = listing->wake_format,
        .class_name = (uint8_t)(bytes >> 16) ? listing->wake_class : "",
        .line = (uint32_t)listing->wake_line,
        .level = (uint8_t)(bytes + index),
        .detail = (uint8_t)(bytes >> 8),
        .class_bit = (uint8_t)(bytes >> 16),
        .kind = (uint8_t)(bytes >> 24),
        .traits = traits,
        .full_func = has_signature ? listing->wake_signature : NULL,
        .letters = listing->wake_options & WAKE_ROW_BRACES_ ? listing->wake_class : NULL,
    };
}

#endif
