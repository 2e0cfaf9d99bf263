/* Turns the arguments of any format into a payload. Calls no malloc and takes no lock. */
#ifndef WAKE_PRINTF_CAPTURE_H
#define WAKE_PRINTF_CAPTURE_H

#include <stdarg.h>
#include <stdint.h>

#include "lib/base/buffer.h"

/* A string that WAKE_NAME made, and the number behind it. */
struct wake_named {
    const char *text;
    uint64_t number;
    bool is_signed;
};

/* The arguments of a call: a list, which is not used up, or else a word for each. */
struct wake_arguments {
    va_list *list;
    const uint64_t *words;
    size_t count;
};

struct wake_capture_request {
    const char *format;
    unsigned traits;
    int error; /* the caller's errno */
    const struct wake_named *names;
    size_t name_count;
    const char *letters; /* of a brace site, whose format is then not read */
};

/* Each appends whole words to `payload`, always fewer than WAKE_RECORD_WORDS_MAX. */
void wake_capture(struct wake_buffer *payload, const struct wake_capture_request *call,
                  const struct wake_arguments *arguments);
void wake_capture_bytes(struct wake_buffer *payload, const void *bytes, size_t length);
/* The payload for the format "%s", with up to WAKE_STRINGS_MAX bytes of `text`. */
void wake_capture_text(struct wake_buffer *payload, const char *text, size_t length);

#endif
