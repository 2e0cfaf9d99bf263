/* What <wakelog/kernel.h> says of a site, in a tag at the end of its listed format. */
#ifndef WAKE_FORMAT_KERNEL_TAG_H
#define WAKE_FORMAT_KERNEL_TAG_H

#include "lib/format/site.h"

#define WAKE_KERNEL_TAG_START " <wake:"

enum wake_kernel_tag {
    WAKE_KERNEL_TAG_ABSENT,
    WAKE_KERNEL_TAG_OF_PRINTER,
    WAKE_KERNEL_TAG_OF_RECORDER, /* built with WAKE_KERNEL_RECORD */
};

/* Reads the three characters that give level, detail and kind, as "T3L". False if they do not. */
bool wake_kernel_tag_read_code(const char *code, struct wake_site_info *site);

/*
 * Takes a site as the control file lists it, with `format` its unescaped format. If that ends in
 * a tag, cuts the tag off and fills in level, detail, kind, class and module, which then point
 * into `format`. Any other site is left as it is.
 */
enum wake_kernel_tag wake_kernel_tag_decode(char *format, struct wake_site_info *site);

#endif
