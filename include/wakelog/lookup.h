/* Private to wakelog.h: from a number to its name. Takes no lock and is safe in signal handlers. */
#ifndef WAKELOG_LOOKUP_H
#define WAKELOG_LOOKUP_H

#define WAKE_LOCAL_ static __inline__ __attribute__((__unused__, __no_instrument_function__))
/* Threads may build an index at once: each stores the same values in the same places. */
#define WAKE_GET_(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define WAKE_PUT_(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)

enum { WAKE_UNINDEXED_, WAKE_AS_TYPED_, WAKE_AS_EXPANDED_ };

struct wake_text_ {
    char *next;
    size_t room; /* without the terminator */
};

/* Counts the entries of a list, and notes where they are if `spans` is not NULL. */
WAKE_LOCAL_ unsigned wake_split_(const char *list, unsigned *spans, unsigned most)
{
    unsigned found = 0, at = 0;
    while (list[at] && found < most) {
        unsigned start = at, depth = 0, end;
        for (; list[at] && (depth || list[at] != ','); at++)
            depth += WAKE_CAST_(unsigned, (list[at] == '(') - (list[at] == ')'));
        for (end = at; end > start && list[end - 1] == ' ';)
            end--;
        if (spans) {
            WAKE_PUT_(spans[0], start);
            WAKE_PUT_(spans[1], end - start);
            spans += 2;
        }
        found++;
        while (list[at] == ',' || list[at] == ' ')
            at++;
    }
    return found;
}

/* The cell of the hash table that holds `bits`, or else the empty one where it belongs. */
WAKE_LOCAL_ unsigned *wake_cell_(const struct wake_names_ *names, wake_bits_ bits)
{
    wake_bits_ cells = 2ULL * names->count;
    wake_bits_ at = (bits * 0x9e3779b97f4a7c15ULL >> 32) * cells >> 32;
    for (;; at = at + 1 < cells ? at + 1 : 0) {
        unsigned *cell = &names->index[1 + cells + at];
        unsigned entry = WAKE_GET_(*cell);
        if (!entry || WAKE_BITS_(names->values[entry - 1]) == bits)
            return cell;
    }
}

/* Returns the list that the index refers to. */
WAKE_LOCAL_ const char *wake_index_(const struct wake_names_ *names)
{
    unsigned state = __atomic_load_n(names->index, __ATOMIC_ACQUIRE), entry;
    if (__builtin_expect(state == WAKE_UNINDEXED_, 0)) {
        /* Too few as typed means that one macro stands for several. */
        int typed = wake_split_(names->typed, WAKE_NULL_, names->count) == names->count;
        wake_split_(typed ? names->typed : names->expanded, names->index + 1, names->count);
        for (entry = 1; entry <= names->count; entry++) {
            unsigned *cell = wake_cell_(names, WAKE_BITS_(names->values[entry - 1]));
            if (!WAKE_GET_(*cell))
                WAKE_PUT_(*cell, entry);
        }
        state = typed ? WAKE_AS_TYPED_ : WAKE_AS_EXPANDED_;
        __atomic_store_n(names->index, state, __ATOMIC_RELEASE);
    }
    return state == WAKE_AS_TYPED_ ? names->typed : names->expanded;
}

WAKE_LOCAL_ void wake_append_(struct wake_text_ *text, const char *bytes, size_t length)
{
    length = WAKE_LEAST_(length, text->room);
    __builtin_memcpy(text->next, bytes, length);
    text->next += length;
    text->room -= length;
}

WAKE_LOCAL_ void wake_append_name_(struct wake_text_ *text, const struct wake_names_ *names,
                                   unsigned entry)
{
    const char *list = wake_index_(names);
    const unsigned *span = &names->index[2 * entry - 1];
    wake_append_(text, list + WAKE_GET_(span[0]), WAKE_GET_(span[1]));
}

WAKE_LOCAL_ void wake_append_digits_(struct wake_text_ *text, wake_bits_ bits, int hex)
{
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = "0123456789abcdef"[hex ? bits % 16 : bits % 10];
        bits = hex ? bits / 16 : bits / 10;
    } while (bits);
    wake_append_(text, digits + first, sizeof digits - first);
}

WAKE_LOCAL_ void wake_append_enum_(struct wake_text_ *text, const struct wake_names_ *names,
                                   struct wake_number_ number)
{
    int negative = number.is_signed && number.bits >> 63;
    unsigned entry = WAKE_GET_(*wake_cell_(names, number.bits));
    /* As in C, an int of -1 equals an unsigned of 0xffffffff. */
    if (!entry && number.is_narrow && (number.bits & 0x80000000U))
        entry = WAKE_GET_(*wake_cell_(names, number.bits ^ 0xffffffff00000000ULL));
    if (entry) {
        wake_append_name_(text, names, entry);
        return;
    }
    wake_append_(text, "unknown(-", negative ? 9 : 8);
    wake_append_digits_(text, negative ? 0 - number.bits : number.bits, 0);
    wake_append_(text, ")", 1);
}

WAKE_LOCAL_ void wake_append_flags_(struct wake_text_ *text, const struct wake_names_ *names,
                                    struct wake_number_ number)
{
    wake_bits_ all = number.is_narrow ? number.bits & 0xffffffffU : number.bits, rest = all;
    unsigned entry;
    for (entry = 1; rest && entry <= names->count; entry++) {
        wake_bits_ flag = WAKE_BITS_(names->values[entry - 1]);
        if (flag >> 31 == 0x1ffffffffULL && (number.is_narrow || (all & flag) != flag))
            flag &= 0xffffffffU; /* 1 << 31 is a negative int */
        if ((all & flag) == flag && (rest & flag)) {
            wake_append_(text, "|", rest != all);
            wake_append_name_(text, names, entry);
            rest &= ~flag;
        }
    }
    if (rest) {
        wake_append_(text, "|", rest != all);
        wake_append_(text, "0x", 2);
        wake_append_digits_(text, rest, 1);
    }
    if (!all)
        wake_append_(text, "0", 1);
}

WAKE_LOCAL_ char *wake_name_to_(char *buffer, size_t size, const struct wake_names_ *names,
                                struct wake_number_ number)
{
    struct wake_text_ text = {buffer, size - 1};
    if (!size)
        return buffer;
    wake_index_(names);
    if (names->are_flags)
        wake_append_flags_(&text, names, number);
    else
        wake_append_enum_(&text, names, number);
    *text.next = '\0';
    return buffer;
}

#ifndef __KERNEL__
WAKE_LOCAL_ const char *wake_name_for_(const struct wake_site *site, char *buffer, size_t size,
                                       const struct wake_names_ *names, struct wake_number_ number)
{
    const char *text = wake_name_to_(buffer, size, names, number);
#ifdef WAKE_DISABLE
    (void)site;
    return text;
#else
    return wake_note_name(site, text, number.bits, number.is_signed);
#endif
}
#endif

#endif
