/* JSON that is valid whatever the bytes were, with every 64-bit number exact. */
#ifndef WAKE_PRINTF_JSON_H
#define WAKE_PRINTF_JSON_H

#include "lib/printf/arguments.h"
#include "lib/printf/fields.h"

/* A quoted string. Each byte that is not UTF-8 becomes U+FFFD. */
void wake_json_add_string(struct wake_buffer *out, const char *text, size_t length);
void wake_json_add_text(struct wake_buffer *out, const char *text);
/* The bytes as a quoted string of hex digits. */
void wake_json_add_hex(struct wake_buffer *out, const char *bytes, size_t length);
void wake_json_add_unsigned(struct wake_buffer *out, uint64_t value);
void wake_json_add_signed(struct wake_buffer *out, int64_t value);
/* Reads back as the same double. JSON has no number for "NaN", "Infinity" and "-Infinity". */
void wake_json_add_double(struct wake_buffer *out, double value);

static inline void wake_json_add_comma_unless_after(struct wake_buffer *out, char opening)
{
    if (out->length && out->data[out->length - 1] != opening)
        wake_buffer_add_char(out, ',');
}

/* Appends `"key":`, after a comma unless an object has just been opened. `key` needs no escapes. */
__attribute__((always_inline)) static inline void wake_json_add_key(struct wake_buffer *out,
                                                                    const char *key)
{
    wake_json_add_comma_unless_after(out, '{');
    wake_buffer_add_char(out, '"');
    wake_buffer_add_text(out, key);
    wake_buffer_add_text(out, "\":");
}

void wake_json_add_text_member(struct wake_buffer *out, const char *key, const char *text);
void wake_json_add_number_member(struct wake_buffer *out, const char *key, uint64_t value);
/* A field that is a number, a text or a time. */
void wake_json_add_field(struct wake_buffer *out, const struct wake_field *field,
                         struct wake_field_value value);

/* Appends it to an open array in `out`, which is a wake_buffer: a visitor of arguments. */
void wake_json_add_argument(void *out, const struct wake_value *argument);

/* The members that depend on the site alone, each after a comma. */
void wake_json_add_site(struct wake_buffer *out, const struct wake_site_info *site);

/* These three are false if the payload does not fit its site; what they added is then no JSON. */

/* A record's arguments as an array. One from WAKE_NAME is {"value":N,"name":"..."}. */
bool wake_json_add_arguments(struct wake_buffer *out, const struct wake_entry *entry,
                             struct wake_type_list types);
/* The value of any field that is present. */
bool wake_json_add_value(struct wake_buffer *out, enum wake_field_id id,
                         const struct wake_field_source *source);
/* The line of show --json, with its newline. `site_members` is NULL, or was kept from above. */
bool wake_json_add_event(struct wake_buffer *out, const struct wake_field_source *source,
                         const char *site_members);

/* Appends an object. `add_value` writes a value as it would an element of an array. */
void wake_json_add_tags(struct wake_buffer *out, struct wake_tags tags,
                        void (*add_value)(void *out, const struct wake_value *value));

#endif
