#include "lib/printf/line_format.h"

#include "lib/printf/calendar.h"
#include "lib/printf/escape.h"
#include "lib/printf/json.h"
#include "lib/printf/number.h"
#include "lib/printf/tag_text.h"
#include "lib/printf/typed_text.h"

enum { PIECE_LOCAL_TIME = WAKE_FIELDS, PIECE_LITERAL };

static bool refuse_format(struct wake_buffer *complaint, const char *reason)
{
    wake_buffer_add_text(complaint, reason);
    return false;
}

/* NULL for a field that only notices have. */
static const char *key_of_piece(unsigned field)
{
    if (field == PIECE_LOCAL_TIME)
        return "local";
    return field >= WAKE_FIELD_COUNT && field <= WAKE_FIELD_AFTER_NS ? NULL
                                                                     : wake_field(field)->key;
}

static bool find_piece_field(struct wake_line_piece *piece, struct wake_typed_text name,
                             struct wake_buffer *complaint)
{
    for (piece->field = 0; piece->field <= PIECE_LOCAL_TIME; piece->field++)
        if (key_of_piece(piece->field) && wake_typed_is(name, key_of_piece(piece->field)))
            return true;
    wake_buffer_add_text(complaint, "there is no field {");
    wake_buffer_add(complaint, name.start, name.length);
    wake_buffer_add_text(complaint, "}; the fields are");
    for (unsigned field = 0; field <= PIECE_LOCAL_TIME; field++) {
        if (key_of_piece(field)) {
            wake_buffer_add_char(complaint, ' ');
            wake_buffer_add_text(complaint, key_of_piece(field));
        }
    }
    return false;
}

static bool parse_piece_width(struct wake_line_piece *piece, const char *at, const char *end)
{
    unsigned width = 0;
    piece->is_right_aligned = *at == '>';
    at += *at == '>' || *at == '<';
    if (at == end || *at == '0')
        return false;
    for (; at < end && *at >= '0' && *at <= '9' && width <= UINT8_MAX; at++)
        width = 10 * width + (unsigned)(*at - '0');
    piece->width = (uint8_t)width;
    return at == end && width <= UINT8_MAX;
}

static bool is_time_pattern(const char *pattern, size_t length)
{
    char space[128];
    WAKE_SCOPED_BUFFER sample = WAKE_BUFFER_IN(space);
    return memchr(pattern, '%', length) && wake_add_time_as(&sample, pattern, length, 0, 0);
}

static bool names_each_level(const char *names, size_t length)
{
    size_t count = 1;
    for (size_t i = 0; i < length; i++)
        count += names[i] == ',';
    return count == WAKE_LEVEL_TRACE;
}

/* From after its { to its }. */
static bool parse_field_piece(struct wake_line_format *format, struct wake_line_piece *piece,
                              const char *start, const char *end, struct wake_buffer *complaint)
{
    const char *colon = memchr(start, ':', (size_t)(end - start));
    if (!find_piece_field(piece, wake_typed_between(start, colon ? colon : end), complaint))
        return false;
    format->has_local_time |= piece->field == PIECE_LOCAL_TIME;
    if (!colon)
        return true;
    bool has_names = piece->field == WAKE_FIELD_LEVEL && memchr(colon, ',', (size_t)(end - colon));
    if (!has_names && piece->field != PIECE_LOCAL_TIME &&
        wake_field(piece->field)->type != WAKE_AS_TIME)
        return parse_piece_width(piece, colon + 1, end) ||
               refuse_format(complaint,
                             "after : comes a width up to 255, as {level:5} or {pid:>7}");
    piece->start = (uint16_t)(colon + 1 - format->text);
    piece->length = (uint16_t)(end - colon - 1);
    if (has_names)
        return names_each_level(colon + 1, piece->length) ||
               refuse_format(complaint,
                             "give five names, from error to trace, as {level:E,W,I,D,T}");
    return is_time_pattern(colon + 1, piece->length) ||
           refuse_format(complaint, "the pattern of a time is made of %Y %y %m %b %d %e %a %H %M "
                                    "%S %F %T %s %N %3N %6N %z %:z and %%");
}

/* Returns where the next piece starts, or NULL. */
static const char *parse_piece(struct wake_line_format *format, const char *at,
                               struct wake_buffer *complaint)
{
    struct wake_line_piece *piece = &format->pieces[format->count++];
    size_t length = strcspn(at, "{}");
    if (length || at[0] == at[1]) {
        *piece = (struct wake_line_piece){.field = PIECE_LITERAL,
                                          .start = (uint16_t)(at - format->text),
                                          .length = (uint16_t)(length ? length : 1)};
        return at + (length ? length : 2);
    }
    const char *end = at + 1 + strcspn(at + 1, "{}");
    if (*at == '{' && *end == '}')
        return parse_field_piece(format, piece, at + 1, end, complaint) ? end + 1 : NULL;
    refuse_format(complaint, "a brace has no partner; write {{ or }} to print one");
    return NULL;
}

static bool parse_pieces(struct wake_line_format *format, struct wake_buffer *complaint)
{
    bool has_field = false;
    for (const char *at = format->text; *at;) {
        if (format->count == WAKE_LINE_PIECES_MAX)
            return refuse_format(complaint, "it has over 128 fields and texts between them");
        at = parse_piece(format, at, complaint);
        if (!at)
            return false;
        has_field |= format->pieces[format->count - 1].field != PIECE_LITERAL;
    }
    return has_field ||
           refuse_format(complaint,
                         "it names no field; give json, or text such as '{level} {msg}'");
}

bool wake_line_format_parse(struct wake_line_format *format, const char *text,
                            struct wake_buffer *complaint)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    memset(format, 0, sizeof *format);
    text += strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    size_t length = strlen(text);
    struct wake_typed_text word = wake_typed_between(text, text + length);
    if (!word.length || wake_typed_is(word, "json")) {
        format->style = word.length ? WAKE_LINE_JSON : WAKE_LINE_USUAL;
        return true;
    }
    /* Every line gets its newline anyway. */
    length = (size_t)(word.start - text) + word.length;
    length += strcspn(text + length, "\r\n");
    if (length > WAKE_LINE_FORMAT_MAX)
        return refuse_format(complaint, "it is longer than 1024 bytes");
    if (memchr(text, '\n', length))
        return refuse_format(complaint, "it must be one line");
    memcpy(format->text, text, length);
    format->style = WAKE_LINE_PIECES;
    return parse_pieces(format, complaint);
}

static bool add_line_field(struct wake_buffer *out, enum wake_field_id id,
                           const struct wake_field_source *source)
{
    struct wake_field_value value = wake_field_value(id, source);
    enum wake_field_type type = wake_field(id)->type;
    if (!value.is_present)
        return true;
    if (type == WAKE_AS_MESSAGE)
        return wake_render_body(out, source->entry, source->plan);
    if (type == WAKE_AS_TEXT)
        wake_add_escaped(out, value.text, strlen(value.text));
    else if (type == WAKE_AS_TAGS)
        wake_render_tags(out, source->entry->tags);
    else if (type == WAKE_AS_TIME)
        wake_render_time(out, value.number);
    else
        return wake_json_add_value(out, id, source);
    return true;
}

static void pad_line_piece(struct wake_buffer *out, size_t start,
                           const struct wake_line_piece *piece)
{
    size_t characters = 0, length = out->length - start;
    for (size_t i = start; i < out->length; i++)
        characters += (out->data[i] & 0xc0) != 0x80;
    if (characters >= piece->width)
        return;
    size_t spaces = piece->width - characters;
    wake_add_repeated(out, ' ', spaces);
    if (piece->is_right_aligned && !out->failed) {
        memmove(out->data + start + spaces, out->data + start, length);
        memset(out->data + start, ' ', spaces);
    }
}

/* `names` has five, and a } after them. */
static void add_own_level_name(struct wake_buffer *out, const char *names, unsigned level)
{
    for (unsigned passed = 1; passed < level && passed < WAKE_LEVEL_TRACE; passed++)
        names += strcspn(names, ",") + 1;
    wake_buffer_add(out, names, strcspn(names, ",}"));
}

static bool add_line_piece(struct wake_buffer *out, const struct wake_line_piece *piece,
                           const char *text, const struct wake_field_source *source,
                           int32_t utc_offset)
{
    size_t start = out->length;
    bool is_local = piece->field == PIECE_LOCAL_TIME;
    if (piece->field == PIECE_LITERAL) {
        wake_buffer_add(out, text, piece->length);
        return true;
    }
    if (piece->length && piece->field == WAKE_FIELD_LEVEL) {
        add_own_level_name(out, text, source->site->level);
        return true;
    }
    if (piece->length)
        return wake_add_time_as(out, text, piece->length, source->entry->ns,
                                is_local ? utc_offset : 0);
    if (is_local)
        return wake_add_time_as(out, WAKE_LOCAL_TIME_PATTERN, strlen(WAKE_LOCAL_TIME_PATTERN),
                                source->entry->ns, utc_offset);
    bool fits = add_line_field(out, piece->field, source);
    if (piece->width)
        pad_line_piece(out, start, piece);
    return fits;
}

bool wake_line_format_render(struct wake_buffer *out, const struct wake_line_format *format,
                             const struct wake_field_source *source, int32_t utc_offset)
{
    if (format->style == WAKE_LINE_USUAL)
        return wake_render_line(out, source->entry, 0);
    if (format->style == WAKE_LINE_JSON)
        return wake_json_add_event(out, source, NULL);
    bool fits = true;
    for (const struct wake_line_piece *piece = format->pieces;
         piece < format->pieces + format->count; piece++)
        fits &= add_line_piece(out, piece, format->text + piece->start, source, utc_offset);
    wake_buffer_add_char(out, '\n');
    return fits;
}
