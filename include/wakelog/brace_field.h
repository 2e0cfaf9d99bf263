/*
 * Private to wakelog.hpp: the one parser of brace formats. The C++ compiler runs it to check a
 * site, and the library to render a record, so it is written in what C and C++ share.
 */
#ifndef WAKELOG_BRACE_FIELD_H
#define WAKELOG_BRACE_FIELD_H

#ifdef __cplusplus
#define WAKE_SHARED_ constexpr
#else
#define WAKE_SHARED_ static inline
#endif

/* A site lists its values as these letters. Traces and archives hold them, so they never change. */
enum wake_letter_ {
    WAKE_BOOL_ = 'b',
    WAKE_CHAR_ = 'c',
    WAKE_INT32_ = 'i',
    WAKE_UINT32_ = 'u',
    WAKE_INT64_ = 'I',
    WAKE_UINT64_ = 'U',
    WAKE_INT128_ = 'w',
    WAKE_UINT128_ = 'W',
    WAKE_FLOAT_ = 'f',
    WAKE_DOUBLE_ = 'd',
    WAKE_FLOAT80_ = 'x',
    WAKE_FLOAT128_ = 'q',
    WAKE_ADDRESS_OF_ = 'p',
    WAKE_C_STRING_ = 's',
    WAKE_VIEW_ = 'v',
    WAKE_SIGNED_ENUM_ = 'e',
    WAKE_UNSIGNED_ENUM_ = 'E',
    WAKE_FORMATTED_ = 't',      /* the text that a formatter made for the argument's first field */
    WAKE_FORMATTED_AGAIN_ = 'T' /* after the arguments, the same for each later field */
};

enum { WAKE_VALUES_MAX_ = 64, WAKE_NONE_ = -1 };

/* What is wrong with a format. brace_check.hpp has the words. */
enum wake_fault_ {
    WAKE_SOUND_,
    WAKE_LONE_BRACE_,
    WAKE_BAD_INDEX_,
    WAKE_MIXED_INDEXES_,
    WAKE_BAD_SPEC_,
    WAKE_TOO_FEW_,
    WAKE_TOO_MANY_,
    WAKE_WRONG_TYPE_,
    WAKE_WRONG_WIDTH_,
    WAKE_OVER_LIMIT_
};

struct wake_scan_ {
    const char *wake_at;
    int wake_automatic; /* how many arguments {} has taken */
    int wake_has_index; /* there was a {0} */
    enum wake_fault_ wake_fault;
};

/* A width or precision: a number, or else the argument that holds it. Either may be WAKE_NONE_. */
struct wake_amount_ {
    int wake_number, wake_argument;
};

/* [[fill]align][sign][#][0][width][.precision][L][type] */
struct wake_spec_ {
    const char *wake_fill;
    int wake_fill_size; /* 0 for the default */
    char wake_align, wake_sign, wake_alternate, wake_zeros, wake_local, wake_type;
    struct wake_amount_ wake_width, wake_precision;
};

WAKE_SHARED_ int wake_is_digit_(char wake_c)
{
    return wake_c >= '0' && wake_c <= '9';
}

WAKE_SHARED_ int wake_is_align_(char wake_c)
{
    return wake_c == '<' || wake_c == '>' || wake_c == '^';
}

/* Passes over this character, if it is next, and returns it. Else returns 0. */
WAKE_SHARED_ char wake_skip_(struct wake_scan_ *wake_in, char wake_c)
{
    if (*wake_in->wake_at != wake_c)
        return '\0';
    wake_in->wake_at++;
    return wake_c;
}

WAKE_SHARED_ void wake_refuse_(struct wake_scan_ *wake_in, enum wake_fault_ wake_fault)
{
    if (!wake_in->wake_fault)
        wake_in->wake_fault = wake_fault;
}

WAKE_SHARED_ int wake_scan_number_(struct wake_scan_ *wake_in)
{
    int wake_number = 0;
    while (wake_is_digit_(*wake_in->wake_at)) {
        int wake_digit = *wake_in->wake_at++ - '0';
        if (wake_number > (0x7fffffff - wake_digit) / 10)
            wake_refuse_(wake_in, WAKE_BAD_SPEC_);
        else
            wake_number = wake_number * 10 + wake_digit;
    }
    return wake_number;
}

/* After a "{": which argument it stands for. */
WAKE_SHARED_ int wake_scan_index_(struct wake_scan_ *wake_in)
{
    int wake_index = 0;
    if (!wake_is_digit_(*wake_in->wake_at)) {
        wake_index = wake_in->wake_automatic++;
    } else {
        wake_in->wake_has_index = 1;
        if (!wake_skip_(wake_in, '0'))
            wake_index = wake_scan_number_(wake_in);
    }
    if (*wake_in->wake_at != '}' && *wake_in->wake_at != ':')
        wake_refuse_(wake_in, *wake_in->wake_at ? WAKE_BAD_INDEX_ : WAKE_LONE_BRACE_);
    if (wake_in->wake_has_index && wake_in->wake_automatic)
        wake_refuse_(wake_in, WAKE_MIXED_INDEXES_);
    return wake_index;
}

/* Passes over plain text, and returns its end. A doubled brace ends it, and counts once. */
WAKE_SHARED_ const char *wake_scan_text_(struct wake_scan_ *wake_in)
{
    const char *wake_end = wake_in->wake_at;
    while (*wake_end && *wake_end != '{' && *wake_end != '}')
        wake_end++;
    wake_in->wake_at = wake_end;
    if (!*wake_end || wake_end[1] != *wake_end)
        return wake_end;
    wake_in->wake_at += 2;
    return wake_end + 1;
}

/* Where no text is left: opens a field, and returns its argument. Its spec is next. */
WAKE_SHARED_ int wake_open_field_(struct wake_scan_ *wake_in)
{
    int wake_index = 0;
    if (!wake_skip_(wake_in, '{'))
        wake_refuse_(wake_in, WAKE_LONE_BRACE_);
    wake_index = wake_scan_index_(wake_in);
    wake_skip_(wake_in, ':');
    return wake_index;
}

WAKE_SHARED_ void wake_close_field_(struct wake_scan_ *wake_in)
{
    if (!wake_skip_(wake_in, '}'))
        wake_refuse_(wake_in, *wake_in->wake_at ? WAKE_BAD_SPEC_ : WAKE_LONE_BRACE_);
}

/* The argument of a field inside a spec, if one is next. */
WAKE_SHARED_ int wake_scan_nested_(struct wake_scan_ *wake_in)
{
    int wake_index = WAKE_NONE_;
    if (wake_skip_(wake_in, '{')) {
        wake_index = wake_scan_index_(wake_in);
        wake_close_field_(wake_in);
    }
    return wake_index;
}

/* Whether more follows of a spec that only the type's own formatter understands. */
WAKE_SHARED_ int wake_spec_goes_on_(const struct wake_scan_ *wake_in)
{
    return !wake_in->wake_fault && *wake_in->wake_at && *wake_in->wake_at != '}';
}

WAKE_SHARED_ struct wake_amount_ wake_scan_amount_(struct wake_scan_ *wake_in)
{
    struct wake_amount_ wake_amount = {WAKE_NONE_, WAKE_NONE_};
    if (wake_is_digit_(*wake_in->wake_at))
        wake_amount.wake_number = wake_scan_number_(wake_in);
    else
        wake_amount.wake_argument = wake_scan_nested_(wake_in);
    return wake_amount;
}

/* The fill is one character of UTF-8. */
WAKE_SHARED_ void wake_scan_align_(struct wake_scan_ *wake_in, struct wake_spec_ *wake_spec)
{
    const char *wake_at = wake_in->wake_at;
    int wake_size = 1;
    while (wake_size < 4 && (*wake_at & 0xc0) == 0xc0 && (wake_at[wake_size] & 0xc0) == 0x80)
        wake_size++;
    if (*wake_at != '{' && wake_is_align_(wake_at[wake_size])) {
        wake_spec->wake_fill_size = wake_size;
        wake_in->wake_at += wake_size;
    }
    if (wake_is_align_(*wake_in->wake_at))
        wake_spec->wake_align = *wake_in->wake_at++;
}

/* Reads the spec of an open field, up to its "}". */
WAKE_SHARED_ struct wake_spec_ wake_scan_spec_(struct wake_scan_ *wake_in)
{
    struct wake_spec_ wake_spec = {
        wake_in->wake_at, 0, 0, 0, 0, 0, 0, 0, {WAKE_NONE_, WAKE_NONE_}, {WAKE_NONE_, WAKE_NONE_}};
    if (!wake_spec_goes_on_(wake_in))
        return wake_spec;
    wake_scan_align_(wake_in, &wake_spec);
    if (*wake_in->wake_at == '+' || *wake_in->wake_at == '-' || *wake_in->wake_at == ' ')
        wake_spec.wake_sign = *wake_in->wake_at++;
    wake_spec.wake_alternate = wake_skip_(wake_in, '#');
    wake_spec.wake_zeros = wake_skip_(wake_in, '0');
    if (*wake_in->wake_at != '0')
        wake_spec.wake_width = wake_scan_amount_(wake_in);
    if (wake_skip_(wake_in, '.')) {
        if (!wake_is_digit_(*wake_in->wake_at) && *wake_in->wake_at != '{')
            wake_refuse_(wake_in, WAKE_BAD_SPEC_);
        wake_spec.wake_precision = wake_scan_amount_(wake_in);
    }
    wake_spec.wake_local = wake_skip_(wake_in, 'L');
    if (wake_spec_goes_on_(wake_in))
        wake_spec.wake_type = *wake_in->wake_at++;
    return wake_spec;
}

#endif
