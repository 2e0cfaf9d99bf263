#include "tool/system/shell.h"

#include <string.h>

void add_shell_word(struct wake_buffer *out, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,";
    if (*text && !text[strspn(text, plain)]) {
        wake_buffer_add_text(out, text);
        return;
    }
    wake_buffer_add_char(out, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            wake_buffer_add_text(out, "'\\'");
        wake_buffer_add_char(out, *text);
    }
    wake_buffer_add_char(out, '\'');
}

void add_shell_setting(struct wake_buffer *out, const char *setting)
{
    size_t name = strcspn(setting, "=") + 1;
    wake_buffer_add(out, setting, name);
    add_shell_word(out, setting + name);
    wake_buffer_add_char(out, ' ');
}

void add_shell_program(struct wake_buffer *out, const char *executable)
{
    wake_buffer_add_text(out, executable && !word_is_path(executable) ? "./" : "");
    add_shell_word(out, executable ? executable : "PROGRAM");
}

bool word_is_path(const char *word)
{
    return strchr(word, '/');
}

void add_typed_path(struct wake_buffer *out, const char *path)
{
    wake_buffer_add_text(out, path);
}
