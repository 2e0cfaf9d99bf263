/* The programs and shared objects whose sites are in this process. */
#ifndef WAKE_RUNTIME_START_OBJECTS_H
#define WAKE_RUNTIME_START_OBJECTS_H

#include "lib/runtime/start/sites.h"
#include "lib/runtime/state/runtime.h"

struct wake_sections {
    char *switches;
    const char *switches_end, *guard;
    const struct wake_site *rows, *rows_end;
};

static inline void *wake_relative(const int32_t *offset)
{
    return (void *)((uintptr_t)offset + (uintptr_t)(intptr_t)*offset);
}

/* What the library makes for a site that has a slot. Its strings follow it. Never freed. */
struct wake_registered_row {
    _Alignas(8) struct wake_site row; /* `on` is 0, since the switch may be out of its reach */
    _Atomic uint8_t *its_switch;
    struct wake_site_block block; /* all zero if the trace had no room */
    uint32_t index;               /* in that block */
    _Atomic uint64_t calls;
};

static inline struct wake_registered_row *wake_row_registered(const struct wake_site *row)
{
    return row->on ? NULL : (struct wake_registered_row *)(uintptr_t)row;
}

static inline _Atomic uint8_t *wake_row_switch(const struct wake_site *row)
{
    return __builtin_expect(row->on != 0, 1) ? wake_relative(&row->on)
                                             : wake_row_registered(row)->its_switch;
}

static inline unsigned wake_row_flags(const struct wake_site *row)
{
    return atomic_load_explicit(wake_row_switch(row), memory_order_relaxed);
}

static inline const char *wake_row_letters(const struct wake_site *row)
{
    return row->options & WAKE_ROW_BRACES_ ? wake_relative(&row->class_name) : NULL;
}

/* Leaves the module and `full_func` for wake_site_complete. */
void wake_row_info(const struct wake_site *row, struct wake_site_info *info);
/* Takes no lock. */
struct wake_place wake_row_place(const struct wake_runtime *runtime, const struct wake_site *row);
/* This process's count of calls at a row's place, or NULL. Takes no lock, and keeps errno. */
_Atomic uint64_t *wake_place_calls(const struct wake_site *row, struct wake_place place);
/* Exit releases every object as dlclose would, but a daemon still has them. Takes no lock. */
void wake_objects_outlive_exit(const struct wake_runtime *runtime);

/* The rest need the lock. */
/* Of the loaded object that holds the row, or NULL. */
const struct wake_sections *wake_row_sections(const struct wake_runtime *runtime,
                                              const struct wake_site *row);
void wake_object_add(struct wake_runtime *runtime, const struct wake_sections *sections,
                     const char *name);
void wake_object_release(struct wake_runtime *runtime, const char *switches);
/* After the image has become another file, whose heap lies `shift` bytes further on. */
void wake_objects_remap(struct wake_runtime *runtime, uint64_t shift);
/* Whether `row`, which may dangle, is a row of an object that is loaded. */
bool wake_row_is_loaded(const struct wake_runtime *runtime, const struct wake_site *row);
/* After the rules have changed: sets the switches that are not the trace's own pages. */
void wake_objects_switch_private(struct wake_runtime *runtime);

#endif
