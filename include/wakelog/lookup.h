/*
 * Private to wakelog.h: from a number to its name. Takes no lock and is safe in signal handlers.
 * Locals and members have the prefix too, since the program may have any plain word as a macro.
 */
#ifndef WAKELOG_LOOKUP_H
#define WAKELOG_LOOKUP_H

/* Threads may build an index at once: each stores the same values in the same places. */
#ifdef WAKE_GNU_
#define WAKE_LOCAL_ static __inline__ __attribute__((__unused__, __no_instrument_function__))
#define WAKE_LOAD_(place, order) __atomic_load_n(&(place), order)
#define WAKE_STORE_(place, value, order) __atomic_store_n(&(place), value, order)
#else
#define WAKE_LOCAL_ static inline
#define WAKE_LOAD_(place, order) (*WAKE_CAST_(const volatile unsigned *, &(place)))
#define WAKE_STORE_(place, value, order) (*WAKE_CAST_(volatile unsigned *, &(place)) = (value))
#endif
#define WAKE_GET_(place) WAKE_LOAD_(place, __ATOMIC_RELAXED)
#define WAKE_PUT_(place, value) WAKE_STORE_(place, value, __ATOMIC_RELAXED)

enum { WAKE_UNINDEXED_, WAKE_AS_TYPED_, WAKE_AS_EXPANDED_ };

struct wake_text_ {
    char *wake_next;
    size_t wake_room; /* without the terminator */
};

/* Where the character constant or string that starts here has its closing quote. */
WAKE_LOCAL_ unsigned wake_quote_end_(const char *wake_list, unsigned wake_at)
{
    unsigned wake_end = wake_at + 1;
    while (wake_list[wake_end] && wake_list[wake_end] != wake_list[wake_at])
        wake_end += wake_list[wake_end] == '\\' && wake_list[wake_end + 1] ? 2U : 1U;
    /* A quote in the midst of a number only separates digits. */
    if (wake_at && wake_list[wake_at - 1] >= '0' && wake_list[wake_at - 1] <= '9' &&
        !(wake_at > 1 && wake_list[wake_at - 2] == 0x75 /* u8 */))
        return wake_at;
    return wake_list[wake_end] ? wake_end : wake_at;
}

/* Where the entry that starts here ends. With `wake_templates`, < and > are brackets too. */
WAKE_LOCAL_ unsigned wake_entry_end_(const char *wake_list, unsigned wake_at, int wake_templates)
{
    int wake_depth = 0, wake_angles = 0;
    for (; wake_list[wake_at]; wake_at++) {
        char wake_char = wake_list[wake_at];
        if (wake_char == ',' && !wake_depth && !wake_angles)
            break;
        if (wake_char == '\'' || wake_char == '"')
            wake_at = wake_quote_end_(wake_list, wake_at);
        else if (wake_char == '(' || wake_char == '[' || wake_char == '{')
            wake_depth++;
        else if (wake_char == ')' || wake_char == ']' || wake_char == '}')
            wake_depth--;
        else if (wake_char == '<' && wake_list[wake_at + 1] == '<')
            wake_at++;
        else if (wake_templates && !wake_depth)
            wake_angles += (wake_char == '<') - (wake_char == '>' && wake_angles);
    }
    return wake_at;
}

/* Counts the entries of a list, and notes where they are if `wake_spans` is not NULL. */
WAKE_LOCAL_ unsigned wake_split_(const char *wake_list, int wake_templates, unsigned *wake_spans,
                                 unsigned wake_most)
{
    unsigned wake_found = 0, wake_at = 0;
    while (wake_list[wake_at] && wake_found < wake_most) {
        unsigned wake_start = wake_at, wake_end;
        wake_at = wake_entry_end_(wake_list, wake_at, wake_templates);
        for (wake_end = wake_at; wake_end > wake_start && wake_list[wake_end - 1] == ' ';)
            wake_end--;
        if (wake_spans) {
            WAKE_PUT_(wake_spans[0], wake_start);
            WAKE_PUT_(wake_spans[1], wake_end - wake_start);
            wake_spans += 2;
        }
        wake_found++;
        while (wake_list[wake_at] == ',' || wake_list[wake_at] == ' ')
            wake_at++;
    }
    return wake_found;
}

/* The cell of the hash table that holds `wake_bits`, or else the empty one where it belongs. */
WAKE_LOCAL_ unsigned *wake_cell_(const struct wake_names_ *wake_names, wake_bits_ wake_bits)
{
    wake_bits_ wake_cells = 2ULL * wake_names->wake_count;
    wake_bits_ wake_at = (wake_bits * 0x9e3779b97f4a7c15ULL >> 32) * wake_cells >> 32;
    for (;; wake_at = wake_at + 1 < wake_cells ? wake_at + 1 : 0) {
        unsigned *wake_cell = &wake_names->wake_index[1 + wake_cells + wake_at];
        unsigned wake_entry = WAKE_GET_(*wake_cell);
        if (!wake_entry || WAKE_BITS_(wake_names->wake_values[wake_entry - 1]) == wake_bits)
            return wake_cell;
    }
}

/* Returns the list that the index refers to. */
WAKE_LOCAL_ const char *wake_index_(const struct wake_names_ *wake_names)
{
    unsigned wake_state = WAKE_LOAD_(*wake_names->wake_index, __ATOMIC_ACQUIRE), wake_entry;
    if (wake_state == WAKE_UNINDEXED_) {
        /* Too many entries mean commas in templates; too few, that a macro stands for several. */
        unsigned wake_count = wake_names->wake_count;
        const char *wake_list = wake_names->wake_typed;
        int wake_typed = wake_split_(wake_list, 0, WAKE_NULL_, ~0U) == wake_count ||
                         wake_split_(wake_list, 1, WAKE_NULL_, ~0U) == wake_count;
        wake_list = wake_typed ? wake_list : wake_names->wake_expanded;
        wake_split_(wake_list, wake_split_(wake_list, 0, WAKE_NULL_, ~0U) > wake_count,
                    wake_names->wake_index + 1, wake_count);
        for (wake_entry = 1; wake_entry <= wake_names->wake_count; wake_entry++) {
            unsigned *wake_cell =
                wake_cell_(wake_names, WAKE_BITS_(wake_names->wake_values[wake_entry - 1]));
            if (!WAKE_GET_(*wake_cell))
                WAKE_PUT_(*wake_cell, wake_entry);
        }
        wake_state = wake_typed ? WAKE_AS_TYPED_ : WAKE_AS_EXPANDED_;
        WAKE_STORE_(*wake_names->wake_index, wake_state, __ATOMIC_RELEASE);
    }
    return wake_state == WAKE_AS_TYPED_ ? wake_names->wake_typed : wake_names->wake_expanded;
}

WAKE_LOCAL_ void wake_append_(struct wake_text_ *wake_text, const char *wake_bytes,
                              size_t wake_length)
{
    char *wake_to = wake_text->wake_next;
    size_t wake_done = 0;
    wake_length = WAKE_LEAST_(wake_length, wake_text->wake_room);
#ifdef WAKE_GNU_
    /* Hides both from gcc, which would warn of the loop below for a short literal or buffer. */
    __asm__("" : "+r"(wake_bytes), "+r"(wake_to));
    /* In a site's rarely run code, one memcpy would become a slow string instruction. */
    for (; wake_done + 8 <= wake_length; wake_done += 8)
        __builtin_memcpy(wake_to + wake_done, wake_bytes + wake_done, 8);
#endif
    for (; wake_done < wake_length; wake_done++)
        wake_to[wake_done] = wake_bytes[wake_done];
    wake_text->wake_next += wake_length;
    wake_text->wake_room -= wake_length;
}

WAKE_LOCAL_ void wake_append_name_(struct wake_text_ *wake_text,
                                   const struct wake_names_ *wake_names, unsigned wake_entry)
{
    const char *wake_list = wake_index_(wake_names);
    const unsigned *wake_span = &wake_names->wake_index[2 * wake_entry - 1];
    wake_append_(wake_text, wake_list + WAKE_GET_(wake_span[0]), WAKE_GET_(wake_span[1]));
}

WAKE_LOCAL_ void wake_append_digits_(struct wake_text_ *wake_text, wake_bits_ wake_bits,
                                     int wake_hex)
{
    char wake_digits[20];
    size_t wake_first = sizeof wake_digits;
    do {
        wake_digits[--wake_first] = "0123456789abcdef"[wake_hex ? wake_bits % 16 : wake_bits % 10];
        wake_bits = wake_hex ? wake_bits / 16 : wake_bits / 10;
    } while (wake_bits);
    wake_append_(wake_text, wake_digits + wake_first, sizeof wake_digits - wake_first);
}

WAKE_LOCAL_ void wake_append_enum_(struct wake_text_ *wake_text,
                                   const struct wake_names_ *wake_names,
                                   struct wake_number_ wake_number)
{
    int wake_negative = wake_number.wake_is_signed && wake_number.wake_bits >> 63;
    unsigned wake_entry = WAKE_GET_(*wake_cell_(wake_names, wake_number.wake_bits));
    /* As in C, an int of -1 equals an unsigned of 0xffffffff. */
    if (!wake_entry && wake_number.wake_is_narrow && (wake_number.wake_bits & 0x80000000U))
        wake_entry =
            WAKE_GET_(*wake_cell_(wake_names, wake_number.wake_bits ^ 0xffffffff00000000ULL));
    if (wake_entry) {
        wake_append_name_(wake_text, wake_names, wake_entry);
        return;
    }
    wake_append_(wake_text, "unknown(-", wake_negative ? 9 : 8);
    wake_append_digits_(wake_text,
                        wake_negative ? 0 - wake_number.wake_bits : wake_number.wake_bits, 0);
    wake_append_(wake_text, ")", 1);
}

WAKE_LOCAL_ void wake_append_flags_(struct wake_text_ *wake_text,
                                    const struct wake_names_ *wake_names,
                                    struct wake_number_ wake_number)
{
    wake_bits_ wake_all = wake_number.wake_is_narrow ? wake_number.wake_bits & 0xffffffffU
                                                     : wake_number.wake_bits,
               wake_rest = wake_all;
    unsigned wake_entry;
    for (wake_entry = 1; wake_rest && wake_entry <= wake_names->wake_count; wake_entry++) {
        wake_bits_ wake_flag = WAKE_BITS_(wake_names->wake_values[wake_entry - 1]);
        if (wake_flag >> 31 == 0x1ffffffffULL &&
            (wake_number.wake_is_narrow || (wake_all & wake_flag) != wake_flag))
            wake_flag &= 0xffffffffU; /* 1 << 31 is a negative int */
        if ((wake_all & wake_flag) == wake_flag && (wake_rest & wake_flag)) {
            wake_append_(wake_text, "|", wake_rest != wake_all);
            wake_append_name_(wake_text, wake_names, wake_entry);
            wake_rest &= ~wake_flag;
        }
    }
    if (wake_rest) {
        wake_append_(wake_text, "|", wake_rest != wake_all);
        wake_append_(wake_text, "0x", 2);
        wake_append_digits_(wake_text, wake_rest, 1);
    }
    if (!wake_all)
        wake_append_(wake_text, "0", 1);
}

WAKE_LOCAL_ char *wake_name_to_(char *wake_buffer, size_t wake_size,
                                const struct wake_names_ *wake_names,
                                struct wake_number_ wake_number)
{
    struct wake_text_ wake_text = {wake_buffer, wake_size - 1};
    if (!wake_size)
        return wake_buffer;
    wake_index_(wake_names);
    if (wake_names->wake_are_flags)
        wake_append_flags_(&wake_text, wake_names, wake_number);
    else
        wake_append_enum_(&wake_text, wake_names, wake_number);
    *wake_text.wake_next = '\0';
    return wake_buffer;
}

#if !defined(__KERNEL__) && !defined(WAKELOG_PORTABLE_H)
WAKE_LOCAL_ const char *wake_name_for_(const struct wake_site *wake_site, char *wake_buffer,
                                       size_t wake_size, const struct wake_names_ *wake_names,
                                       struct wake_number_ wake_number)
{
    const char *wake_text = wake_name_to_(wake_buffer, wake_size, wake_names, wake_number);
#ifdef WAKE_NO_SITES_
    (void)wake_site;
    return wake_text;
#else
    return wake_note_name(wake_site, wake_text, wake_number.wake_bits, wake_number.wake_is_signed);
#endif
}
#endif

#endif
