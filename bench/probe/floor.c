#include <string.h>

#include "probe.h"

enum { SLOTS = 64 };

static struct integers_slot {
    uint64_t stamp;
    uint32_t site, values[3];
} integers_slots[SLOTS];

static struct mixed_slot {
    uint64_t stamp;
    uint32_t site, port;
    double load;
    char name[sizeof MIXED_NAME];
} mixed_slots[SLOTS];

static inline void keep(const void *slot)
{
    __asm__ volatile("" : : "r"(slot) : "memory");
}

void store_integers(int first, int count)
{
    REPEAT(i, first, count) {
        struct integers_slot *slot = &integers_slots[(unsigned)i % SLOTS];
        *slot = (struct integers_slot){read_counter(), 1, {(uint32_t)i, STATE(i), LID(i)}};
        keep(slot);
    }
}

/* It knows the length of the text, which a logger has to find. */
void store_mixed(int first, int count, const char *name)
{
    REPEAT(i, first, count) {
        struct mixed_slot *slot = &mixed_slots[(unsigned)i % SLOTS];
        slot->stamp = read_counter();
        slot->site = 2;
        slot->port = (uint32_t)i;
        slot->load = LOAD(i);
        memcpy(slot->name, name, sizeof slot->name);
        keep(slot);
    }
}
