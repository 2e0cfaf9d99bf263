/* The keywords whose value is a text: file, func, module, format and class. */
#include "lib/base/hash.h"
#include "lib/rules/keyword.h"

static bool parse_name_value(struct wake_parser *parser, struct wake_pair pair,
                             struct wake_operand *value)
{
    value->number = wake_rules_add_string(parser->rules, pair.value);
    return true;
}

static void write_name_text(struct wake_buffer *out, const char *text, bool keeps_scopes)
{
    if (!*text)
        wake_buffer_add_text(out, "\"\"");
    for (const char *c = text; *c; c++) {
        if (keeps_scopes && c[0] == ':' && c[1] == ':') {
            wake_buffer_add(out, c++, 2);
            continue;
        }
        bool special = (unsigned char)*c <= ' ' || strchr(":;#'\"\x7f", *c);
        wake_buffer_add_char(out, (char)(special ? '?' : *c));
    }
}

static void write_name_value(struct wake_buffer *out, const struct wake_operand *value)
{
    write_name_text(out, value->text, true);
}

/* Any colon would be read as the one in NAME:LINE. */
static void write_file_value(struct wake_buffer *out, const struct wake_operand *value)
{
    write_name_text(out, value->text, false);
}

static bool pattern_is_exact(const struct wake_operand *value)
{
    return value->given && !strpbrk(value->text, "*?");
}

static uint64_t key_of_name(const struct wake_operand *value)
{
    return wake_hash_text(0, value->text);
}

static bool same_text_covers(const struct wake_operand *wide, const struct wake_operand *narrow)
{
    return narrow->given && strcmp(wide->text, narrow->text) == 0;
}

static bool pattern_covers(const struct wake_operand *wide, const struct wake_operand *narrow)
{
    return same_text_covers(wide, narrow) || strcmp(wide->text, "*") == 0 ||
           (pattern_is_exact(narrow) && wake_wildcard_match(wide->text, narrow->text));
}

/* A pattern without a slash meets a path by its last part alone. */
static bool file_covers(const struct wake_operand *wide, const struct wake_operand *narrow)
{
    if (!strchr(narrow->text, '/') || !pattern_is_exact(narrow))
        return pattern_covers(wide, narrow);
    return same_text_covers(wide, narrow) ||
           wake_wildcard_match(wide->text, wake_base_name(narrow->text));
}

static struct wake_operand file_value_of(const struct wake_site_info *site)
{
    return (struct wake_operand){.given = true, .text = site->file};
}

static uint64_t key_of_file(const struct wake_operand *value)
{
    return wake_hash_text(0, wake_base_name(value->text));
}

const struct wake_keyword wake_keyword_file = {
    .name = "file",
    .field = WAKE_OPERAND_STRING,
    .offset = offsetof(struct wake_selector, file),
    .parse = parse_name_value,
    .write = write_file_value,
    .covers = file_covers,
    .of_site = file_value_of,
    .is_exact = pattern_is_exact,
    .key = key_of_file,
};

static const char *unqualified_name(const char *name)
{
    for (const char *colons; (colons = strstr(name, "::"));)
        name = colons + 2;
    return name;
}

static bool func_covers(const struct wake_operand *wide, const struct wake_operand *narrow)
{
    struct wake_operand last_part = *narrow;
    if (narrow->given && !strstr(wide->text, "::"))
        last_part.text = unqualified_name(narrow->text);
    return pattern_covers(wide, &last_part) &&
           (pattern_is_exact(narrow) || pattern_covers(wide, narrow));
}

static uint64_t key_of_func(const struct wake_operand *value)
{
    return wake_hash_text(0, unqualified_name(value->text));
}

static struct wake_operand func_value_of(const struct wake_site_info *site)
{
    return (struct wake_operand){.given = true, .text = site->func};
}

const struct wake_keyword wake_keyword_func = {
    .name = "func",
    .field = WAKE_OPERAND_STRING,
    .offset = offsetof(struct wake_selector, func),
    .parse = parse_name_value,
    .write = write_name_value,
    .covers = func_covers,
    .of_site = func_value_of,
    .is_exact = pattern_is_exact,
    .key = key_of_func,
};

static struct wake_operand module_value_of(const struct wake_site_info *site)
{
    return (struct wake_operand){.given = true, .text = site->module};
}

const struct wake_keyword wake_keyword_module = {
    .name = "module",
    .field = WAKE_OPERAND_STRING,
    .offset = offsetof(struct wake_selector, module),
    .parse = parse_name_value,
    .write = write_name_value,
    .covers = pattern_covers,
    .of_site = module_value_of,
    .is_exact = pattern_is_exact,
    .key = key_of_name,
};

static bool is_octal_digit(char c)
{
    return c >= '0' && c <= '7';
}

/* Takes what follows a backslash. One that starts no escape stands for itself. */
static char take_format_escape(struct wake_span *rest)
{
    static const char letters[] = "nrtvfae\"\\", meanings[] = "\n\r\t\v\f\a\033\"\\";
    if (rest->start == rest->end)
        return '\\';
    const char *letter = strchr(letters, *rest->start);
    if (letter) {
        rest->start++;
        return meanings[letter - letters];
    }
    unsigned value = 0, digits = 0;
    for (; digits < 3 && value < 32 && rest->start < rest->end && is_octal_digit(*rest->start);
         digits++)
        value = value * 8 + (unsigned)(*rest->start++ - '0');
    return (char)(digits ? value : '\\');
}

static bool parse_format_value(struct wake_parser *parser, struct wake_pair pair,
                               struct wake_operand *value)
{
    struct wake_rules *rules = parser->rules;
    value->number = wake_rules_begin_string(rules);
    for (struct wake_span rest = pair.value; rest.start < rest.end;) {
        char c = *rest.start++;
        if (c == '\\')
            c = take_format_escape(&rest);
        wake_buffer_add_char(&rules->strings, c);
    }
    wake_buffer_add_char(&rules->strings, '\0');
    return true;
}

static void write_format_value(struct wake_buffer *out, const struct wake_operand *value)
{
    wake_buffer_add_char(out, '"');
    for (const unsigned char *c = (const unsigned char *)value->text; *c; c++) {
        const char octal[] = {'\\', (char)('0' + (*c >> 6)), (char)('0' + (*c >> 3 & 7)),
                              (char)('0' + (*c & 7))};
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            wake_buffer_add(out, octal, sizeof octal);
        else
            wake_buffer_add_char(out, (char)*c);
    }
    wake_buffer_add_char(out, '"');
}

const struct wake_keyword wake_keyword_format = {
    .name = "format",
    .field = WAKE_OPERAND_STRING,
    .offset = offsetof(struct wake_selector, format),
    .parse = parse_format_value,
    .write = write_format_value,
    .covers = same_text_covers,
};

static struct wake_operand class_value_of(const struct wake_site_info *site)
{
    return (struct wake_operand){.given = true, .text = site->class_name};
}

const struct wake_keyword wake_keyword_class = {
    .name = "class",
    .field = WAKE_OPERAND_STRING,
    .offset = offsetof(struct wake_selector, class_name),
    .parse = parse_name_value,
    .write = write_name_value,
    .covers = same_text_covers,
    .of_site = class_value_of,
};
