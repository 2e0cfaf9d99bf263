#include "tool/sources/kernel/dmesg_line.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>

#include "lib/os/clock.h"
#include "tool/base/time_words.h"
#include "tool/base/typed_time.h"

enum { DATE_MAX = 48, FIRST_EPOCH_DIGITS = 9 };

static const char digits[] = "0123456789";

static char *after_spaces(char *text)
{
    return text + strspn(text, " ");
}

/* "<6>", or "kern  :info  : ". */
static bool take_priority(char **at, struct kmsg_record *record)
{
    static const char *const names[] = {"emerg", "alert",  "crit", "err",
                                        "warn",  "notice", "info", "debug"};
    char facility[9], name[8];
    int length = 0;
    if (sscanf(*at, "<%4[0-9]>%n", name, &length) == 1 && length) {
        kmsg_record_set_priority(record, strtoull(name, NULL, 10));
        *at += length;
        return true;
    }
    if (sscanf(*at, "%8[a-z0-9] :%7[a-z] :%n", facility, name, &length) != 2 || !length)
        return false;
    for (unsigned level = 0; level < sizeof names / sizeof *names; level++) {
        if (strcmp(name, names[level]) != 0)
            continue;
        kmsg_record_set_priority(record, level | (strcmp(facility, "kern") == 0 ? 0 : LOG_USER));
        *at += length + ((*at)[length] == ' ');
        return true;
    }
    return false;
}

/* Seconds with six decimals. */
static bool take_seconds(char **at, uint64_t *ns)
{
    size_t whole = strspn(*at, digits);
    if (!whole || whole > 10 || (*at)[whole] != '.' || strspn(*at + whole + 1, digits) != 6)
        return false;
    uint64_t seconds = strtoull(*at, NULL, 10);
    if (seconds > UINT32_MAX)
        return false;
    *ns = seconds * WAKE_NS_PER_S + strtoull(*at + whole + 1, NULL, 10) * 1000;
    *at += whole + 7;
    return true;
}

static bool read_date(const struct dmesg_style *style, const char *text, size_t length,
                      uint64_t *ns)
{
    char date[DATE_MAX + 1];
    struct typed_time time;
    if (length > DATE_MAX)
        return false;
    snprintf(date, sizeof date, "%.*s", (int)length, text);
    char *at = date;
    if (strspn(date, digits) >= FIRST_EPOCH_DIGITS && take_seconds(&at, ns))
        return !*at;
    if (typed_time_read(date, &time) || time.hour == ABSENT || time.month == ABSENT)
        return false;
    /* In the hour that comes twice, the order of the lines tells which one is meant. */
    const uint64_t hour = 3600 * WAKE_NS_PER_S;
    const char *fault = typed_time_find(&time, style->saved_ns, ns);
    if (fault && *time.zone)
        return false;
    if (fault && *ns > hour && *ns - hour >= style->last_ns)
        *ns -= hour;
    return *ns >= WAKE_NS_PER_S && *ns <= INT64_MAX / 2;
}

/* "[Dec29 14:25]", from which the lines of dmesg -e count on. */
static bool read_minute(struct dmesg_style *style, const char *text, uint64_t *ns)
{
    char month[4], day[3], clock[6], date[16];
    int length = 0;
    if (sscanf(text, "%3[A-Za-z]%2[ 0-9] %5[0-9:]]%n", month, day, clock, &length) != 3 || !length)
        return false;
    snprintf(date, sizeof date, "%s %s %s", month, day, clock);
    if (!read_date(style, date, strlen(date), ns))
        return false;
    return style->is_to_the_minute = true;
}

/* "[    1.204511]" or "[Tue Dec 29 14:25:01 2026]", either with the "<0.1>" of dmesg -d. */
static bool take_bracketed_time(struct dmesg_style *style, char **at, struct kmsg_record *record)
{
    char *close = **at == '[' ? memchr(*at, ']', strnlen(*at, DATE_MAX + 24)) : NULL;
    if (!close)
        return false;
    char *inside = after_spaces(*at + 1), *after_sign = inside + 1;
    uint64_t step = 0;
    if (*inside == '+' && style->is_to_the_minute && take_seconds(&after_sign, &step))
        record->dated_ns = style->last_ns + step;
    else if (isdigit((unsigned char)*inside)
                 ? !take_seconds(&inside, &record->stamp_ns) || !strchr("]<", *after_spaces(inside))
                 : !read_minute(style, inside, &record->dated_ns) &&
                       !read_date(style, inside, strcspn(inside, "]<"), &record->dated_ns))
        return false;
    *at = close + 1 + (close[1] == ' ');
    return true;
}

/* "2026-12-29T14:25:01,204511+00:00". Only dmesg writes the comma. */
static bool take_iso_time(const struct dmesg_style *style, char **at, struct kmsg_record *record)
{
    size_t length = strcspn(*at, " ");
    if (length < 26 || (*at)[19] != ',' || !read_date(style, *at, length, &record->dated_ns))
        return false;
    *at += length + ((*at)[length] == ' ');
    return true;
}

/* Finds the first word that ends in a colon, as "kernel:" or "systemd[1]:". */
static char *find_sender(char *text)
{
    for (char *word = text; *word && word - text < 2 * DATE_MAX + 64;) {
        size_t length = strcspn(word, " ");
        if (length > 1 && word[length - 1] == ':')
            return word;
        word = after_spaces(word + length);
    }
    return NULL;
}

/* The journal marks what programs wrote to the kernel's log with their names, which stay. */
static bool take_sender(struct dmesg_style *style, char **at, char *sender,
                        struct kmsg_record *record)
{
    static const char kernel[] = "kernel:";
    bool is_kernel = strncmp(sender, kernel, strlen(kernel)) == 0;
    if (!is_kernel && !style->names_senders)
        return false;
    style->names_senders = true;
    record->from_user = !is_kernel;
    *at = is_kernel ? sender + strlen(kernel) + (sender[strlen(kernel)] == ' ') : sender;
    return true;
}

/* "DATE HOST kernel: ", where the host may be missing, and a syslog daemon keeps the stamp. */
static bool take_journal_start(struct dmesg_style *style, char **at, struct kmsg_record *record)
{
    char *sender = find_sender(*at);
    if (!sender || sender == *at)
        return false;
    char *host = memrchr(*at, ' ', (size_t)(sender - 1 - *at));
    bool is_dated = (host && read_date(style, *at, (size_t)(host - *at), &record->dated_ns)) ||
                    read_date(style, *at, (size_t)(sender - 1 - *at), &record->dated_ns);
    if (!is_dated || !take_sender(style, at, sender, record))
        return false;
    char *stamp = **at == '[' ? after_spaces(*at + 1) : NULL;
    if (stamp && take_seconds(&stamp, &record->stamp_ns) && *stamp == ']')
        *at = stamp + 1 + (stamp[1] == ' ');
    return true;
}

/* "[  T123]" or "[    C1]", from a kernel with CONFIG_PRINTK_CALLER. */
static void take_caller(char **at, struct kmsg_record *record)
{
    char kind[2], number[11];
    int length = 0;
    if (sscanf(*at, "[ %1[TC]%10[0-9]]%n", kind, number, &length) != 2 || !length)
        return;
    record->tid = *kind == 'T' ? (uint32_t)strtoull(number, NULL, 10) : 0;
    *at += length + ((*at)[length] == ' ');
}

/* With -t a message follows the priority at once. A stamp that cannot be read is not that. */
static bool seems_stamped(const char *text)
{
    const char *point = text + strcspn(text, ".]");
    return *text == '[' && *point == '.' && strspn(point + 1, digits) == 6;
}

bool dmesg_line_parse(struct dmesg_style *style, struct kmsg_record *record, char *text)
{
    kmsg_record_clear(record);
    bool has_priority = take_priority(&text, record);
    if (take_bracketed_time(style, &text, record)) {
        char *sender = find_sender(text), *second_word = text + strcspn(text, " ") + 1;
        if ((!style->lines || style->names_senders) && (sender == text || sender == second_word))
            take_sender(style, &text, sender, record);
    } else if (!take_iso_time(style, &text, record) && (!has_priority || seems_stamped(text)) &&
               !take_journal_start(style, &text, record)) {
        return false;
    }
    take_caller(&text, record);
    record->sequence = style->lines++;
    style->last_ns = record->dated_ns;
    kmsg_record_set_message(record, text);
    return true;
}
