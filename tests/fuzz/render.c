/* Input: a byte for the site's kind and traits, a format, a zero byte, and a payload. */
#include <stdlib.h>

#include "tests/fuzz/support.h"
#include "tool/base/allocate.h"
#include "tool/commands/show/tree.h"
#include "tool/export/json.h"

/* One record stays one record: no control character, and each further line is indented. */
static void require_one_record(const struct wake_buffer *line, bool indents)
{
    require(line->length > 0 && line->data[line->length - 1] == '\n');
    for (size_t i = 0; i + 1 < line->length; i++) {
        unsigned char c = (unsigned char)line->data[i];
        require(c == '\n' ? indents && line->data[i + 1] == ' ' : c >= ' ' && c != 0x7f);
    }
}

static void render_every_way(const struct event *event)
{
    WAKE_SCOPED_BUFFER printed = {0};
    WAKE_SCOPED_BUFFER shown = {0};
    struct wake_stamp stamp = {0};
    bool fits = wake_render_line(&printed, &event->entry, 0);
    wake_buffer_reserve(&shown, 1); /* a plan serves only where there is room */
    require(event_add_line(&shown, event, &stamp) == fits);
    require(shown.length == printed.length && memcmp(shown.data, printed.data, shown.length) == 0);
    require_one_record(&shown, true);

    shown.length = 0;
    struct json_sites sites = {0};
    if (json_add_event(&shown, event, "", &sites))
        require_one_record(&shown, false);
    json_sites_free(&sites);

    struct tree tree = {0};
    shown.length = 0;
    require(tree_add_line(&tree, &shown, event, &stamp) == fits);
    require_one_record(&shown, true);
    tree_free(&tree);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *end = size ? memchr(data + 1, 0, size - 1) : NULL;
    if (!end)
        return 0;
    const char *format = (const char *)data + 1;
    size_t words = (size - (size_t)(end + 1 - data)) / sizeof(uint64_t);
    uint64_t *payload = must_allocate(words, sizeof *payload);
    memcpy(payload, end + 1, words * sizeof *payload);

    struct site site = {
        .info = {format, format, format, format, format, .level = *data, .kind = *data & 7,
                 .traits = *data >> 3 & (WAKE_TRAIT_OTHER_LIBC | WAKE_TRAIT_PACKED)}};
    /* A brace site's letters follow the last "|" of its format. */
    if (*data & 0x80 && strrchr(format, '|'))
        site.info.letters = strrchr(format, '|') + 1;
    struct event event = {.entry = {.site = &site.info,
                                    .payload = payload,
                                    .words = words,
                                    .ns = words ? payload[0] : 0,
                                    .pid = 1,
                                    .tid = 2},
                          .site = &site};
    render_every_way(&event);
    free(site.cache);
    free(payload);
    return 0;
}
