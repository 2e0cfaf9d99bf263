/* The arguments of a record, as values. */
#ifndef WAKE_PRINTF_ARGUMENTS_H
#define WAKE_PRINTF_ARGUMENTS_H

#include "lib/printf/line.h"
#include "lib/printf/payload.h"
#include "lib/printf/type_list.h"
#include "lib/printf/wide.h"

/* In the order of the conversions, with those of `*` but not %m. False if the payload is short. */
static inline bool wake_visit_arguments(const struct wake_entry *entry, struct wake_type_list types,
                                        void (*visit)(void *, const struct wake_value *),
                                        void *context)
{
    struct wake_payload_reader payload =
        wake_payload_of(entry->payload, entry->words, entry->site->traits);
    for (struct wake_parameter next; wake_next_type(&types, &next);) {
        struct wake_value value = wake_payload_take(&payload, next.type);
        if (payload.overrun)
            return false;
        if (wake_type_is_wide(next.type))
            value = wake_narrowed(value, next.type);
        else if (next.type == WAKE_TYPE_BOOL)
            wake_name_bool(&value);
        if (value.kind != WAKE_VALUE_HIDDEN)
            visit(context, &value);
        if (wake_payload_is_full(&payload) && !wake_type_is_star(next.type))
            break;
    }
    return true;
}

#endif
