/*
 * How a core dump comes to hold the trace, and no more of it than is in use.
 *
 * A dump reads each page that it holds, and on tmpfs reading a hole fills it. So whoever commits
 * pages lists them in the header, and each process marks those for dumping in its view: a private
 * mapping of the file that serves nothing else. The view's copy of the spare page says where the
 * parts beyond its first mapping lie.
 */
#ifndef WAKE_FORMAT_CORE_VIEW_H
#define WAKE_FORMAT_CORE_VIEW_H

#include "lib/format/image.h"

/* In the spare page, as a core holds it. An image in private memory is its own view. */
struct wake_core_map {
    uint64_t count;
    struct wake_core_part {
        uint64_t address, start, end; /* the last two are offsets in the trace */
    } parts[WAKE_WINDOWS_MAX + 1];
};

static inline uint64_t wake_spare_page(const struct wake_geometry *geometry)
{
    return geometry->heap - geometry->page_size;
}

/* Failing is harmless. */
void wake_core_view_open(struct wake_image *image, int fd);
void wake_core_view_close(struct wake_image *image);

/* Lists bytes that have just been committed. */
void wake_core_view_add(struct wake_image *image, uint64_t offset, uint64_t size);
/* What all processes have listed; more than they have committed, if that is scattered. */
uint64_t wake_committed_size(const struct wake_image *image);
/* Takes in what other processes have committed. Two loads if there is nothing new. */
void wake_core_view_update(struct wake_image *image);
/* For a process that may die long after it last looked, while others fill the pool. */
void wake_core_view_add_all(struct wake_image *image);
/* Reaches as far as the windows do. Keeps errno. */
void wake_core_view_follow(struct wake_image *image);

#endif
