/* The ring of notices: changed rules and fatal signals. Lock-free, and safe in signal handlers. */
#ifndef WAKE_FORMAT_NOTICE_RING_H
#define WAKE_FORMAT_NOTICE_RING_H

#include "lib/format/image.h"

/* The text is `prefix`, then `text` on one line, cut with a mark if it is long. */
void wake_notice_add(struct wake_image *image, enum wake_stored_notice_kind kind, int signal,
                     const char *prefix, const char *text);

/* Copies the notice with this serial number; false if it is unfinished or has been overwritten. */
bool wake_notice_read(struct wake_image *image, uint64_t serial, struct wake_stored_notice *stored);

#endif
