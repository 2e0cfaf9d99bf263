/* Following a path through no symbolic link but those that the user or root made. */
#ifndef WAKE_OS_PLACE_H
#define WAKE_OS_PLACE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/os/system.h"

/* Where a path leads. It stays there whatever is renamed later, so use it with renameat and kin. */
struct wake_file_place {
    int folder;         /* only names the folder; the caller closes it */
    char name[256];     /* need not exist */
    bool is_descriptor; /* as /dev/fd/3: a file that is open already */
};

enum { WAKE_PLACE_FOREIGN_LINK = 1 };

/* Returns 0, WAKE_PLACE_FOREIGN_LINK or a negative errno. It is no cancellation point. */
int wake_place_find(struct wake_file_place *place, const char *path);

bool wake_owner_is_trusted(uint32_t owner);

#endif
