/*
 * Copies of the library find each other through an atom, which no other process can see or make.
 * Atoms match whatever their case, and keep that of the first. So the case spells an address.
 */
#include "lib/os/shared_state.h"

#include <stdatomic.h>

#include "lib/os/memory.h"
#include "lib/os/windows/win32.h"

#define SHARED_ATOM_PREFIX "wakelog-" WAKELOG_VERSION "-"

enum { SHARED_ADDRESS_BITS = 64 };

/* Gives the address that the first caller in this process has offered. */
static void *agree_on_address(void *offer)
{
    char name[sizeof SHARED_ATOM_PREFIX + SHARED_ADDRESS_BITS] = SHARED_ATOM_PREFIX;
    char *letters = name + strlen(name);
    for (unsigned bit = 0; bit < SHARED_ADDRESS_BITS; bit++)
        letters[bit] = (uintptr_t)offer >> bit & 1 ? 'A' : 'a';
    ATOM atom = AddAtomA(name);
    if (!atom || !GetAtomNameA(atom, name, sizeof name))
        return offer;
    uintptr_t address = 0;
    for (unsigned bit = 0; bit < SHARED_ADDRESS_BITS; bit++)
        address |= (uintptr_t)(letters[bit] == 'A') << bit;
    return (void *)address;
}

struct wake_win32_shared *wake_win32_shared(void)
{
    static struct wake_win32_shared without_memory, *_Atomic known;
    struct wake_win32_shared *shared = known, *none = NULL;
    if (shared)
        return shared;
    void *offer = wake_map_pages(sizeof *shared);
    shared = offer ? agree_on_address(offer) : &without_memory;
    if (offer && shared != offer)
        wake_unmap(offer, sizeof *shared);
    atomic_compare_exchange_strong(&known, &none, shared);
    return known;
}

void *wake_shared_state_make(size_t size)
{
    void *state = wake_map_pages(size);
    wake_win32_shared()->state = state;
    return state;
}

void *wake_shared_state_find(void)
{
    return wake_win32_shared()->state;
}
