/*
 * PCRE2's own <regex.h> takes Perl's syntax, in which some patterns of grep -E mean other things.
 */
#include "tool/shim/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <pcre2.h>

#include "lib/base/buffer.h"

/*
 * In brackets a backslash is no escape, and "not these" matches no newline. Returns what follows.
 */
static const char *add_brackets(struct wake_buffer *out, const char *at)
{
    bool is_negated = *at == '^';
    wake_buffer_add_text(out, is_negated ? "(?:(?!\\n)[^" : "(?:[");
    at += is_negated;
    for (const char *first = at; *at && (*at != ']' || at == first); at++) {
        bool opens_class = at[0] == '[' && at[1] && strchr(":=.", at[1]);
        const char *class_end = opens_class ? strstr(at + 2, (char[]){at[1], ']', '\0'}) : NULL;
        if (class_end) {
            wake_buffer_add(out, at, (size_t)(class_end + 2 - at));
            at = class_end + 1;
            continue;
        }
        wake_buffer_add_text(out, strchr("\\[]:.=", *at) ? "\\" : "");
        wake_buffer_add_char(out, *at);
    }
    wake_buffer_add_text(out, *at ? "])" : "");
    return at + (*at != '\0');
}

/* As glibc reads it: a letter with no meaning of its own stands for itself. */
static void add_escape(struct wake_buffer *out, char escaped)
{
    static const char ends[] = "<>`'";
    static const char *const spellings[] = {"\\b(?=\\w)", "\\b(?<=\\w)", "\\A", "\\z"};
    const char *end = strchr(ends, escaped);
    if (end) {
        wake_buffer_add_text(out, spellings[end - ends]);
        return;
    }
    if (!isalnum((unsigned char)escaped) || strchr("wWsSbB123456789", escaped))
        wake_buffer_add_char(out, '\\');
    wake_buffer_add_char(out, escaped);
}

static void translate(struct wake_buffer *out, const char *at)
{
    wake_buffer_add_text(out, "(*LF)");
    while (*at) {
        char next = *at++;
        if (next == '[')
            at = add_brackets(out, at);
        else if (next == '\\' && *at)
            add_escape(out, *at++);
        else
            wake_buffer_add_char(out, next);
    }
}

int regcomp(regex_t *regex, const char *pattern, int flags)
{
    WAKE_SCOPED_BUFFER perl = {0};
    int error = PCRE2_ERROR_NOMEMORY;
    size_t offset = 0;
    (void)flags;
    translate(&perl, pattern);
    *regex = (regex_t){.match = pcre2_match_data_create(1, NULL)};
    if (regex->match && !perl.failed)
        regex->code = pcre2_compile((PCRE2_SPTR)perl.data, perl.length,
                                    PCRE2_MULTILINE | PCRE2_ALT_CIRCUMFLEX, &error, &offset, NULL);
    if (!regex->code)
        regfree(regex);
    return regex->code ? 0 : error;
}

/* Where backtracking gives up, PCRE2's other matcher still has the answer. */
int regexec(const regex_t *regex, const char *text, size_t count, regmatch_t *bounds, int flags)
{
    enum { WORKSPACE_INTS = 1 << 16 };
    static int workspace[WORKSPACE_INTS];
    size_t length = (size_t)bounds->rm_eo;
    (void)count, (void)flags;
    int result = pcre2_match(regex->code, (PCRE2_SPTR)text, length, 0, 0, regex->match, NULL);
    if (result < PCRE2_ERROR_NOMATCH)
        result = pcre2_dfa_match(regex->code, (PCRE2_SPTR)text, length, 0, PCRE2_DFA_SHORTEST,
                                 regex->match, NULL, workspace, WORKSPACE_INTS);
    return result < 0;
}

size_t regerror(int error, const regex_t *regex, char *text, size_t size)
{
    (void)regex;
    pcre2_get_error_message(error, (PCRE2_UCHAR *)text, size);
    return strlen(text) + 1;
}

void regfree(regex_t *regex)
{
    pcre2_code_free(regex->code);
    pcre2_match_data_free(regex->match);
}
