#include "tool/sources/kernel/kmsg_record.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>

#include "lib/format/kernel_tag.h"

enum { DEVICE_LENGTH_MAX = 47 }; /* the kernel keeps no more of that key */

struct kmsg_properties {
    const char *subsystem;
    char *device;
};

/* Takes a number and the character that must follow it. */
static bool take_number(const char **text, int base, char after, uint64_t *number)
{
    char *end = NULL;
    if (!isxdigit((unsigned char)**text))
        return false;
    errno = 0;
    *number = strtoull(*text, &end, base);
    if (errno || end == *text || *end != after)
        return false;
    *text = end + 1;
    return true;
}

static uint8_t level_of(uint64_t priority)
{
    if (LOG_PRI(priority) <= LOG_ERR)
        return WAKE_LEVEL_ERROR;
    if (LOG_PRI(priority) == LOG_WARNING)
        return WAKE_LEVEL_WARN;
    return LOG_PRI(priority) == LOG_DEBUG ? WAKE_LEVEL_DEBUG : WAKE_LEVEL_INFO;
}

void kmsg_record_set_priority(struct kmsg_record *record, uint64_t priority)
{
    record->from_user = priority > LOG_PRIMASK;
    record->site.level = level_of(priority);
}

/* Returns its length with the `;`, or 0 if there is none. */
static size_t parse_header(struct kmsg_record *record, const char *text)
{
    const char *next = text;
    uint64_t priority = 0, microseconds = 0, tid = 0;
    if (!take_number(&next, 10, ',', &priority) ||
        !take_number(&next, 10, ',', &record->sequence) ||
        !take_number(&next, 10, ',', &microseconds) || microseconds > INT64_MAX / 2000)
        return 0;
    const char *end = next + strcspn(next, "; \n");
    if (*end != ';' || !strchr("-c+", *next) || (next[1] != ';' && next[1] != ','))
        return 0;
    if (strncmp(next + 1, ",caller=T", 9) == 0)
        tid = strtoull(next + 10, NULL, 10);

    record->stamp_ns = microseconds * 1000;
    record->tid = (uint32_t)tid;
    kmsg_record_set_priority(record, priority);
    return (size_t)(end + 1 - text);
}

bool kmsg_record_recognise(const char *text, uint64_t *sequence)
{
    struct kmsg_record record = {0};
    bool is_record = parse_header(&record, text) != 0;
    *sequence = record.sequence;
    return is_record;
}

/* Undoes \xNN in place, and returns the new length. */
static size_t unescape(char *text)
{
    char *out = text;
    for (const char *in = text; *in; out++) {
        if (in[0] == '\\' && in[1] == 'x' && isxdigit((unsigned char)in[2]) &&
            isxdigit((unsigned char)in[3])) {
            *out = (char)strtoul((char[]){in[2], in[3], '\0'}, NULL, 16);
            in += 4;
        } else {
            *out = *in++;
        }
    }
    *out = '\0';
    return (size_t)(out - text);
}

static struct kmsg_properties parse_dictionary(char *lines)
{
    struct kmsg_properties dictionary = {0};
    for (char *line = NULL; (line = strsep(&lines, "\n"));) {
        unescape(line);
        if (strncmp(line, " SUBSYSTEM=", 11) == 0)
            dictionary.subsystem = line + 11;
        else if (strncmp(line, " DEVICE=", 8) == 0)
            dictionary.device = line + 8;
    }
    return dictionary;
}

static void set_module(struct kmsg_record *record, const char *name, size_t length)
{
    snprintf(record->module, sizeof record->module, "%.*s", (int)length, name);
}

/* Dynamic debug puts "[TID] " first, and vendors' kernels "[c2] " or "[pid:7,cpu1,worker]". */
static const char *after_brackets(const char *text)
{
    for (const char *close = NULL; *text == '[' && (close = strchr(text, ']'));) {
        /* "[drm] failed: 3" has its module in the brackets, and what follows is none. */
        if (strcspn(text, "0123456789") > (size_t)(close - text))
            break;
        text = close + 1 + (close[1] == ' ');
    }
    return text;
}

/* By custom a message opens with "module: ", or with "driver device: " if it is about a device. */
static void guess_module(struct kmsg_record *record, bool about_device)
{
    const char *name = after_brackets(record->text);
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    bool is_named = name[length] == ':' || (about_device && name[length] == ' ');
    if (islower((unsigned char)name[0]) && is_named)
        set_module(record, name, length);
    else
        record->site.module = record->from_user ? "user" : "kernel";
}

/* "WALL-CLOCK TID LINE FILE FUNCTION", cut wherever the kernel's room for it ended. */
static bool read_place(struct kmsg_record *record, char *device)
{
    const char *next = device;
    uint64_t wall_ns = 0, tid = 0, line = 0;
    if (!take_number(&next, 16, ' ', &wall_ns) || !take_number(&next, 10, ' ', &tid) ||
        !take_number(&next, 10, ' ', &line) || wall_ns > INT64_MAX / 2)
        return false;
    record->wall_ns = wall_ns;
    record->tid = (uint32_t)tid;
    record->place_cut = strlen(device) >= DEVICE_LENGTH_MAX;
    record->site.line = (uint32_t)line;
    record->site.file = next;
    char *space = strrchr(device + (next - device), ' ');
    record->site.func = space ? space + 1 : "";
    if (space)
        *space = '\0';
    return true;
}

/*
 * The subsystem is "wakelog:T3L:N", where the text has "module: message" after N bytes of prefix.
 */
static bool read_origin(struct kmsg_record *record, const struct kmsg_properties *dictionary)
{
    struct wake_site_info coded = {0};
    uint64_t prefix = 0;
    const char *next = dictionary->subsystem;
    if (!next || !dictionary->device || strncmp(next, "wakelog:", 8) != 0 ||
        !wake_kernel_tag_read_code(next + 8, &coded) || next[11] != ':')
        return false;
    record->was_recorded = next[8] >= 'a';
    next += 12;
    if (!take_number(&next, 10, '\0', &prefix) || prefix > record->length)
        return false;
    const char *module = record->text + prefix;
    const char *colon = strstr(module, ": ");
    if (!colon || !read_place(record, dictionary->device))
        return false;

    set_module(record, module, (size_t)(colon - module));
    record->length -= (size_t)(colon + 2 - record->text);
    record->text = colon + 2;
    record->site.level = coded.level;
    record->site.detail = coded.detail;
    if (coded.kind == WAKE_KIND_ENTER_ || coded.kind == WAKE_KIND_EXIT_) {
        record->site.kind = coded.kind;
        record->site.format = coded.kind == WAKE_KIND_ENTER_ ? "[" : "]";
    }
    return true;
}

void kmsg_record_clear(struct kmsg_record *record)
{
    *record = (struct kmsg_record){
        .site = {.file = "kmsg", .func = "printk", .format = "%s", .class_name = "", .detail = 1}};
    record->site.module = record->module;
}

void kmsg_record_set_message(struct kmsg_record *record, char *text)
{
    record->text = text;
    record->length = unescape(text);
    guess_module(record, false);
}

bool kmsg_record_parse(struct kmsg_record *record, char *text)
{
    kmsg_record_clear(record);
    size_t header = parse_header(record, text);
    if (!header)
        return false;

    char *rest = text + header;
    char *message = strsep(&rest, "\n");
    struct kmsg_properties dictionary = parse_dictionary(rest);
    record->text = message;
    record->length = unescape(message);
    record->tagged = read_origin(record, &dictionary);
    if (!record->tagged)
        guess_module(record, dictionary.device != NULL);
    return true;
}
