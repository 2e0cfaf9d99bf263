#include "lib/rules/rules.h"

static const struct {
    char letter;
    uint8_t flag;
} flag_letters[] = {
    {'p', WAKE_FLAG_PRINT},    {'r', WAKE_FLAG_RECORD}, {'m', WAKE_FLAG_MODULE},
    {'f', WAKE_FLAG_FUNCTION}, {'s', WAKE_FLAG_SOURCE}, {'l', WAKE_FLAG_LINE},
    {'t', WAKE_FLAG_THREAD},
};

enum { FLAG_LETTER_COUNT = sizeof flag_letters / sizeof *flag_letters };

const char *wake_flags_text(unsigned flags, char text[WAKE_FLAGS_TEXT_MAX])
{
    size_t length = 0;
    for (size_t i = 0; i < FLAG_LETTER_COUNT; i++)
        if (flags & flag_letters[i].flag)
            text[length++] = flag_letters[i].letter;
    if (length == 0)
        text[length++] = '_';
    text[length] = '\0';
    return text;
}

int wake_flag_of_letter(char letter)
{
    for (size_t i = 0; i < FLAG_LETTER_COUNT; i++)
        if (letter == flag_letters[i].letter)
            return flag_letters[i].flag;
    return letter == '_' ? 0 : -1;
}
