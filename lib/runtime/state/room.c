#include "lib/runtime/state/room.h"

#include "lib/format/core_view.h"
#include "lib/format/mapping_turn.h"
#include "lib/os/clock.h"
#include "lib/os/mapping.h"
#include "lib/os/memory.h"
#include "lib/os/new_file.h"

enum {
    ROOM_MARGIN_SHARE = 16, /* a sixteenth of the file system stays free, */
    ROOM_MARGIN_MAX = 1 << 20,
    ROOM_MARGIN_LIGHT = 128 * 1024, /* or this much, if it is others that have filled it */
    ROOM_VAST = 1 << 30,            /* with this much to spare, a failed commit is check enough */
    ROOM_GRANT_MIN = 64 * 1024,
    ROOM_SMALL = 4096, /* as for a new site, which may be that of an error */
    ROOM_SMALL_TOTAL = 64 * 1024,
    ROOM_GRANT_MS = 1000,
    ROOM_REFUSAL_MS = 50,
};

static uint64_t room_lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static void room_grant(struct wake_room *room, int64_t bytes)
{
    room->granted = bytes;
    room->granted_until_ns = wake_monotonic_ns() + ROOM_GRANT_MS * WAKE_NS_PER_MS;
}

void wake_room_judge(struct wake_room *room, struct wake_image *image, int fd)
{
    const struct wake_geometry *geometry = &image->geometry;
    struct wake_file_system system;
    *room = (struct wake_room){.expected = INT64_MAX};
    if (!wake_file_system_of(fd, &system) || system.available > geometry->file_size + ROOM_VAST)
        return;
    room->margin = room_lesser(system.total / ROOM_MARGIN_SHARE, ROOM_MARGIN_MAX);
    room->expected = (int64_t)system.available - (int64_t)room->margin;
    /* Only a part, since other programs may be starting too. */
    room_grant(room, room->expected / 4);
    void *probe = NULL;
    if (wake_heap_end(geometry) < geometry->file_size &&
        wake_mapping_make(&probe, geometry->page_size, fd, wake_heap_end(geometry)) == 0)
        room->probe = probe;
}

void wake_room_forget(struct wake_room *room, struct wake_image *image)
{
    if (room->probe)
        wake_unmap(room->probe, image->geometry.page_size);
    *room = (struct wake_room){.expected = INT64_MAX};
}

/* Where pages cannot be given back, as after mlockall, the figure from the start has to do. */
static bool room_probe(struct wake_room *room, struct wake_image *image, uint64_t bytes)
{
    uint64_t page = image->geometry.page_size;
    bool is_expected = room->expected >= (int64_t)(wake_committed_size(image) + bytes);
    uint64_t margin = is_expected ? room_lesser(room->margin, ROOM_MARGIN_LIGHT) : room->margin;
    uint64_t size = room_lesser(wake_round_up(margin + bytes, page), WAKE_PROBE_SIZE);
    WAKE_SCOPED_TURN turn = {0};
    char *pages =
        room->probe && wake_turn_begin(image, &turn) && wake_mapping_discard(room->probe, page)
            ? wake_mapping_extend(room->probe, size)
            : NULL;
    if (!pages)
        return is_expected;
    bool fits = wake_pages_commit(pages, size, page);
    wake_mapping_discard(pages, size);
    wake_unmap(pages, size);
    return fits;
}

static bool room_look_again(struct wake_room *room, struct wake_image *image, uint64_t bytes)
{
    uint64_t wanted = bytes > ROOM_GRANT_MIN ? bytes : ROOM_GRANT_MIN;
    uint64_t now = wake_monotonic_ns();
    if (now < room->refused_until_ns && wanted >= room->refused)
        return false;
    if (room_probe(room, image, wanted)) {
        room_grant(room, (int64_t)wanted);
        return true;
    }
    room->refused = wanted;
    room->refused_until_ns = now + ROOM_REFUSAL_MS * WAKE_NS_PER_MS;
    return false;
}

bool wake_room_allows(struct wake_room *room, struct wake_image *image, uint64_t bytes)
{
    /* What a new trace needs at once comes before the margin. */
    bool may = !room->margin || image->fd ||
               (room->granted >= (int64_t)bytes && wake_monotonic_ns() < room->granted_until_ns) ||
               room_look_again(room, image, bytes) ||
               (bytes <= ROOM_SMALL &&
                atomic_fetch_add(&room->taken_of_margin, bytes) + bytes <= ROOM_SMALL_TOTAL);
    if (may)
        room->granted -= (int64_t)bytes;
    return may;
}

bool wake_room_is_ample(const struct wake_room *room, const struct wake_image *image)
{
    return room->expected / 2 >= (int64_t)image->first_size;
}
