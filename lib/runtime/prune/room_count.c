#include "lib/runtime/prune/room_count.h"

#include "lib/os/mapping.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/runtime/prune/trace_file.h"

#define ROOM_COUNT_PREFIX ".wakelog-room-"
#define ROOM_COUNT_CHILDREN "-children"
#define ROOM_COUNT_CLAIMED UINT64_MAX

static size_t room_count_size(enum wake_count_kind kind)
{
    return kind == WAKE_COUNT_OF_FOLDER ? WAKE_ROOM_COUNT_SIZE : sizeof(struct wake_children_count);
}

int wake_room_count_open(int folder, enum wake_count_kind kind, bool create)
{
    char name[sizeof ROOM_COUNT_PREFIX + 20 + sizeof ROOM_COUNT_CHILDREN] = ROOM_COUNT_PREFIX;
    char *end = wake_name_add_number(name + strlen(name), wake_own_user(), 10, 1);
    if (kind == WAKE_COUNT_OF_CHILDREN)
        memcpy(end, ROOM_COUNT_CHILDREN, sizeof ROOM_COUNT_CHILDREN);
    return wake_folder_open_own_file(folder, name, room_count_size(kind), create);
}

bool wake_room_count_is_usable(void *count, enum wake_count_kind kind)
{
    return count && wake_pages_commit(count, room_count_size(kind), wake_page_size());
}

void *wake_room_count_map(int fd, enum wake_count_kind kind)
{
    void *count = NULL;
    if (fd < 0 || wake_mapping_make(&count, room_count_size(kind), fd, 0) != 0)
        return NULL;
    if (wake_room_count_is_usable(count, kind))
        return count;
    wake_room_count_unmap(count, kind);
    return NULL;
}

void wake_room_count_unmap(void *count, enum wake_count_kind kind)
{
    if (count)
        wake_unmap(count, room_count_size(kind));
}

struct wake_room_count_slot *wake_room_count_find(struct wake_room_count *room_count, uint64_t id)
{
    for (size_t i = 0; i < WAKE_ROOM_COUNT_SLOTS; i++)
        if (room_count->slots[i].id == id)
            return &room_count->slots[i];
    return NULL;
}

void wake_room_count_watch(struct wake_room_count *room_count, uint64_t id, const char *name)
{
    size_t size = strlen(name) + 1;
    for (size_t i = 0; i < WAKE_ROOM_COUNT_SLOTS && size <= WAKE_TRACE_NAME_MAX; i++) {
        struct wake_room_count_slot *slot = &room_count->slots[i];
        uint64_t none = 0;
        if (slot->id || !atomic_compare_exchange_strong(&slot->id, &none, ROOM_COUNT_CLAIMED))
            continue;
        memcpy(slot->name, name, size);
        slot->counted = 0;
        slot->id = id;
        return;
    }
    room_count->is_doubtful = true;
}

static void room_count_settle_slot(struct wake_room_count *room_count,
                                   struct wake_room_count_slot *slot, int folder)
{
    char name[WAKE_TRACE_NAME_MAX] = "";
    uint64_t id = slot->id;
    struct wake_trace_file file;
    memcpy(name, slot->name, sizeof name - 1);
    bool is_there = !strchr(name, '/') && wake_trace_file_read(folder, name, &file);
    if (is_there && !file.is_over)
        return;
    uint64_t counted = slot->counted;
    if (!atomic_compare_exchange_strong(&slot->id, &id, 0))
        return;
    /* That is in the children's count. */
    if (is_there && file.head.extra.parent_trace && file.head.extra.is_tallied)
        return;
    /* If a scan came between, this may wrap around, and so bring on another. */
    room_count->ended.bytes += (is_there ? file.bytes : 0) - counted;
    /* Its writer may have been slow, and not killed. */
    if (id == ROOM_COUNT_CLAIMED)
        room_count->is_doubtful = true;
}

void wake_room_count_settle(struct wake_room_count *room_count, int folder, unsigned most)
{
    uint32_t first = room_count->next_slot;
    for (uint32_t step = 0; step < WAKE_ROOM_COUNT_SLOTS && most; step++) {
        uint32_t index = (first + step) % WAKE_ROOM_COUNT_SLOTS;
        if (!room_count->slots[index].id)
            continue;
        room_count_settle_slot(room_count, &room_count->slots[index], folder);
        room_count->next_slot = index + 1;
        most--;
    }
}
