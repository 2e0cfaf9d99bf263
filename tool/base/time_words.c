#include "tool/base/time_words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const char time_form_unknown[] = "give a time as '2026-12-25 11:30', as 11:30, as yesterday, as "
                                 "@SECONDS since 1970, or as an age such as 5m";

bool take_exactly(const char **at, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(*at, text, length) != 0)
        return false;
    *at += length;
    return true;
}

void take_spaces(const char **at)
{
    *at += strspn(*at, " \t\r\n");
}

bool take_word(const char **at, const char *word)
{
    size_t length = strlen(word);
    if (strncasecmp(*at, word, length) != 0 || isalpha((unsigned char)(*at)[length]))
        return false;
    *at += length;
    take_spaces(at);
    return true;
}
