#include "tool/model/control_line.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/printf/escape.h"
#include "lib/rules/rules.h"

static const char escape_letters[] = "ntr", escape_meanings[] = "\n\t\r";
static const char unnamed_class[] = "unknown, ";

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The kernel does not escape backslashes, so only what someone would have escaped is decoded. */
static int octal_escape(const char *text)
{
    if (text[0] != '\\' || strspn(text + 1, "01234567") < 3 || text[1] > '3')
        return 0;
    int value = (text[1] - '0') * 64 + (text[2] - '0') * 8 + (text[3] - '0');
    return value < ' ' || value == '"' || value > '~' ? value : 0;
}

static void unescape(char *text)
{
    char *out = text;
    while (*text) {
        const char *letter = text[0] == '\\' && text[1] ? strchr(escape_letters, text[1]) : NULL;
        int octal = octal_escape(text);
        if (letter) {
            *out++ = escape_meanings[letter - escape_letters];
            text += 2;
        } else if (octal) {
            *out++ = (char)octal;
            text += 4;
        } else {
            *out++ = *text++;
        }
    }
    *out = '\0';
}

/* Reads `FILE:LINE [` and returns what follows, or NULL. A path may hold colons and spaces. */
static char *take_place(char *text, struct wake_site_info *site)
{
    for (char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t digits = strspn(colon + 1, "0123456789");
        if (!digits || !starts_with(colon + 1 + digits, " ["))
            continue;
        unsigned long long line = strtoull(colon + 1, NULL, 10);
        if (line > UINT32_MAX)
            return NULL;
        *colon = '\0';
        site->file = text;
        site->line = (uint32_t)line;
        return colon + 1 + digits + strlen(" [");
    }
    return NULL;
}

/* Before Linux 3.4 there was no "=", and "-" stood for none. Letters of later kernels are kept. */
static bool read_flags(const char *text, struct control_line *line)
{
    size_t others = 0;
    if (strcmp(text, "-") == 0)
        return true;
    for (text += *text == '='; *text; text++) {
        int flag = wake_flag_of_letter(*text);
        if (flag < 0 && !isalpha((unsigned char)*text))
            return false;
        if (flag >= 0)
            line->flags |= (unsigned)flag;
        else if (others < sizeof line->info.other_flags - 1)
            line->info.other_flags[others++] = *text;
    }
    return true;
}

static bool read_class(char *text, struct wake_site_info *site)
{
    char *conditions = strstr(text, " # if ");
    if (conditions)
        *conditions = '\0';
    bool has_class = starts_with(text, " class:") || starts_with(text, " class ");
    site->class_name = has_class ? text + strlen(" class:") : "";
    return has_class || !*text;
}

bool control_line_parse(char *text, struct control_line *line)
{
    *line = (struct control_line){
        .info = {.level = WAKE_LEVEL_DEBUG, .detail = 1, .traits = WAKE_TRAIT_KERNEL}};
    char *module = take_place(text, &line->info);
    char *bracket = module ? strchr(module, ']') : NULL;
    char *opening = bracket ? strstr(bracket, " \"") : NULL;
    /* Quotes within the format are not escaped either, so it ends at the last one. */
    char *closing = opening ? strrchr(opening + 2, '"') : NULL;
    if (!closing)
        return false;
    *bracket = *opening = *closing = '\0';
    char *space = strrchr(bracket + 1, ' ');
    if (!space)
        return false;
    *space = '\0';

    line->format = opening + 2;
    unescape(line->format);
    line->info.module = module;
    line->info.func = bracket + 1;
    line->info.format = line->format;
    return read_flags(space + 1, line) && read_class(closing + 1, &line->info);
}

static void add_escape(struct wake_buffer *out, char c)
{
    const char *meaning = strchr(escape_meanings, c);
    char escape[8];
    if (meaning)
        snprintf(escape, sizeof escape, "\\%c", escape_letters[meaning - escape_meanings]);
    else
        snprintf(escape, sizeof escape, "\\%03o", (unsigned char)c);
    wake_buffer_add_text(out, escape);
}

void control_text_write(struct wake_buffer *out, const char *text)
{
    for (const char *end = strchr(text, '\0'); text < end;) {
        uint32_t code = ' ';
        size_t length = wake_printable_span(text, (size_t)(end - text));
        if (!length)
            length = wake_decode_utf8(text, (size_t)(end - text), &code);
        if (length && !wake_is_control(code)) {
            wake_buffer_add(out, text, length);
            text += length;
        } else {
            add_escape(out, *text++);
        }
    }
}

static void add_as_kernel_does(struct wake_buffer *out, const char *text)
{
    for (; *text; text++) {
        if (strchr(escape_meanings, *text))
            add_escape(out, *text);
        else
            wake_buffer_add_char(out, *text);
    }
}

static void write_line(struct wake_buffer *out, const struct wake_site_info *site, unsigned flags,
                       void (*add_format)(struct wake_buffer *, const char *))
{
    char number[16], letters[WAKE_FLAGS_TEXT_MAX];
    snprintf(number, sizeof number, ":%u [", site->line);
    control_text_write(out, site->file);
    wake_buffer_add_text(out, number);
    control_text_write(out, site->module);
    wake_buffer_add_char(out, ']');
    control_text_write(out, site->func);
    wake_buffer_add_text(out, " =");
    if (flags || !*site->other_flags)
        wake_buffer_add_text(out, wake_flags_text(flags, letters));
    wake_buffer_add_text(out, site->other_flags);
    wake_buffer_add_text(out, " \"");
    add_format(out, site->format);
    wake_buffer_add_char(out, '"');
    if (*site->class_name) {
        wake_buffer_add_text(out,
                             starts_with(site->class_name, unnamed_class) ? " class " : " class:");
        control_text_write(out, site->class_name);
    }
    wake_buffer_add_char(out, '\n');
}

void control_line_write(struct wake_buffer *out, const struct wake_site_info *site, unsigned flags)
{
    write_line(out, site, flags, control_text_write);
}

void control_line_write_verbatim(struct wake_buffer *out, const struct wake_site_info *site,
                                 unsigned flags)
{
    write_line(out, site, flags, add_as_kernel_does);
}

void control_line_add_conditions(struct wake_buffer *line, char *conditions)
{
    /* The format ends at the line's last double quote. */
    for (char *quote = conditions; (quote = strchr(quote, '"'));)
        *quote = '\'';
    line->length -= line->length > 0;
    const char *lead = " # ";
    for (const char *one; (one = strsep(&conditions, "\n")) && *one; lead = "; ") {
        wake_buffer_add_text(line, lead);
        control_text_write(line, one);
    }
    wake_buffer_add_char(line, '\n');
}
