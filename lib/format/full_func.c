#include "lib/format/full_func.h"

#include <stdbool.h>
#include <string.h>

static size_t identifier_length(const char *text)
{
    size_t length = 0;
    for (unsigned char c; (c = (unsigned char)text[length]); length++)
        if (c < 0x80 && c != '_' && c != '~' && (unsigned)((c | 32) - 'a') >= 26 &&
            (unsigned)(c - '0') >= 10)
            break;
    return length;
}

/* Passes over the brackets that start here. Within round ones, < and > may be operators. */
static const char *after_brackets(const char *at)
{
    size_t round = 0, angle = 0;
    for (; *at; at++) {
        if (strchr("([{", *at))
            round++;
        else if (!round && *at == '<')
            angle++;
        else if (round && strchr(")]}", *at))
            round--;
        else if (!round && angle && *at == '>')
            angle--;
        else if (!round && !angle)
            break;
    }
    return at;
}

/* A local class or a lambda follows its function, as in "open() const::Local". */
static const char *after_qualifiers(const char *at)
{
    static const char words[][10] = {" const", " volatile", " mutable", " &&", " &"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strncmp(at, words[i], strlen(words[i])) == 0)
            at += strlen(words[i]);
    return at;
}

static bool append_name_part(char *name, size_t *length, const char *part, size_t size)
{
    if (*length + size >= WAKE_FULL_FUNC_MAX)
        return false;
    memcpy(name + *length, part, size);
    name[ *length += size] = '\0';
    return true;
}

const char *wake_full_func_of(const char *signature, const char *func,
                              char name[WAKE_FULL_FUNC_MAX])
{
    size_t length = 0;
    for (const char *at = signature; *at;) {
        size_t size = identifier_length(at);
        if (size == strlen("operator") && memcmp(at, "operator", size) == 0)
            break;
        /* The name of a function that returns a function pointer lies inside such brackets. */
        bool opens_declarator = !size && at[0] == '(' && (at[1] == '*' || at[1] == '&');
        const char *end = opens_declarator ? at : after_brackets(at + size);
        const char *next = after_qualifiers(end);
        if (next[0] == ':' && next[1] == ':') {
            if (size && !(append_name_part(name, &length, at, size) &&
                          append_name_part(name, &length, next, 2)))
                return NULL;
            at = next + 2;
        } else if (strncmp(at, "<lambda", strlen("<lambda")) == 0 ||
                   (size && size == identifier_length(func) && memcmp(at, func, size) == 0 &&
                    end[-1] == ')')) {
            break;
        } else {
            length = 0; /* that was part of the return type */
            at = end > at ? end : at + 1;
        }
    }
    return length && append_name_part(name, &length, func, strlen(func)) ? name : NULL;
}
