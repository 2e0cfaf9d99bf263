#include "lib/runtime/prune/tally.h"

#include "lib/os/mapping.h"
#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/runtime/prune/trace_file.h"

#define TALLY_PREFIX ".wakelog-tally-"
#define TALLY_CLAIMED UINT64_MAX

int wake_tally_open(int folder, bool create)
{
    char name[sizeof TALLY_PREFIX + 20] = TALLY_PREFIX;
    wake_name_add_number(name + strlen(name), wake_own_user(), 10, 1);
    return wake_folder_open_own_file(folder, name, WAKE_TALLY_SIZE, create);
}

bool wake_tally_is_usable(struct wake_tally *tally)
{
    return tally && wake_pages_commit((char *)tally, WAKE_TALLY_SIZE, wake_page_size());
}

struct wake_tally *wake_tally_map(int fd)
{
    void *tally = NULL;
    if (fd < 0 || wake_mapping_make(&tally, WAKE_TALLY_SIZE, fd, 0) != 0)
        return NULL;
    if (wake_tally_is_usable(tally))
        return tally;
    wake_unmap(tally, WAKE_TALLY_SIZE);
    return NULL;
}

struct wake_tally_slot *wake_tally_find(struct wake_tally *tally, uint64_t id)
{
    for (size_t i = 0; i < WAKE_TALLY_SLOTS; i++)
        if (tally->slots[i].id == id)
            return &tally->slots[i];
    return NULL;
}

void wake_tally_watch(struct wake_tally *tally, uint64_t id, const char *name)
{
    size_t size = strlen(name) + 1;
    for (size_t i = 0; i < WAKE_TALLY_SLOTS && size <= WAKE_TRACE_NAME_MAX; i++) {
        struct wake_tally_slot *slot = &tally->slots[i];
        uint64_t none = 0;
        if (slot->id || !atomic_compare_exchange_strong(&slot->id, &none, TALLY_CLAIMED))
            continue;
        memcpy(slot->name, name, size);
        slot->counted = 0;
        slot->id = id;
        return;
    }
    tally->is_doubtful = true;
}

static void tally_settle_slot(struct wake_tally *tally, struct wake_tally_slot *slot, int folder)
{
    char name[WAKE_TRACE_NAME_MAX] = "";
    uint64_t id = slot->id;
    struct wake_trace_file file;
    memcpy(name, slot->name, sizeof name - 1);
    bool is_there = !strchr(name, '/') && wake_trace_file_read(folder, name, &file);
    if (is_there && file.life != WAKE_LIFE_ENDED)
        return;
    uint64_t counted = slot->counted;
    if (!atomic_compare_exchange_strong(&slot->id, &id, 0))
        return;
    /* If a survey came between, this may wrap around, and so bring on another. */
    tally->ended_bytes += (is_there ? file.bytes : 0) - counted;
    /* Its writer may have been slow, and not killed. */
    if (id == TALLY_CLAIMED)
        tally->is_doubtful = true;
}

void wake_tally_settle(struct wake_tally *tally, int folder, unsigned most)
{
    uint32_t first = tally->next_slot;
    for (uint32_t step = 0; step < WAKE_TALLY_SLOTS && most; step++) {
        uint32_t index = (first + step) % WAKE_TALLY_SLOTS;
        if (!tally->slots[index].id)
            continue;
        tally_settle_slot(tally, &tally->slots[index], folder);
        tally->next_slot = index + 1;
        most--;
    }
}
