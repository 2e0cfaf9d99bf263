#include "tool/targets/targets.h"

#include <stdlib.h>

#include "tool/sources/archive/archive.h"

void targets_close(struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++)
        targets->items[i]->kind->close(targets->items[i]);
    free((void *)targets->items);
    free(targets->files);
    *targets = (struct targets){0};
}

enum status targets_status(const struct targets *targets, enum status status)
{
    bool damaged = targets->incomplete;
    for (size_t i = 0; i < targets->count; i++)
        damaged |= targets->items[i]->damaged;
    return status == STATUS_DONE && damaged ? STATUS_DAMAGED : status;
}

struct targets targets_sequel(const struct targets *targets)
{
    struct targets sequel = {.file_count = targets->file_count};
    sequel.files =
        must_grow(NULL, &sequel.file_capacity, sequel.file_count + 1, sizeof(struct stat));
    for (size_t i = 0; i < sequel.file_count; i++)
        sequel.files[i] = targets->files[i];
    return sequel;
}

/* The files of one recording are one target. */
static bool joins_another(const struct targets *targets, struct target *target)
{
    for (size_t i = targets->count; target->kind == &archive_kind && i-- > 0;)
        if (archive_join(targets->items[i], target))
            return true;
    return false;
}

void targets_append(struct targets *targets, struct target *target)
{
    targets->items = (struct target **)must_grow((void *)targets->items, &targets->capacity,
                                                 targets->count + 1, sizeof(struct target *));
    targets->appended++;
    if (!joins_another(targets, target))
        targets->items[targets->count++] = target;
}

void targets_move(struct targets *targets, struct targets *from)
{
    for (size_t i = 0; i < from->count; i++)
        targets_append(targets, from->items[i]);
    from->count = 0;
}
