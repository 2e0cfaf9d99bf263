/* What several fuzzers need. */
#ifndef WAKE_TESTS_FUZZ_SUPPORT_H
#define WAKE_TESTS_FUZZ_SUPPORT_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/format/site.h"

static const struct wake_site_info sample_site = {.file = "src/port.c",
                                                  .func = "up",
                                                  .module = "net",
                                                  .format = "port %d\n",
                                                  .class_name = "LINK",
                                                  .line = 40,
                                                  .level = WAKE_LEVEL_DEBUG,
                                                  .detail = 2,
                                                  .class_bit = 3};

static inline void require(bool holds)
{
    if (!holds)
        abort();
}

/* The descriptor of a file in memory that holds these bytes. */
static inline int file_of(const void *bytes, size_t size)
{
    int fd = memfd_create("input", MFD_CLOEXEC);
    require(fd >= 0 && pwrite(fd, bytes, size, 0) == (ssize_t)size);
    return fd;
}

#endif
