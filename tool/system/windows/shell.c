/* A word suits cmd.exe and PowerShell where one spelling can. The rest is PowerShell's. */
#include "tool/system/shell.h"

#include "lib/os/system.h"

static void add_literal(struct wake_buffer *out, const char *text)
{
    wake_buffer_add_char(out, '\'');
    for (; *text; text++) {
        /* PowerShell takes the four curly quotes, U+2018 to U+201B, for a plain one. */
        bool is_curly = strncmp(text, "\xe2\x80", 2) == 0 && (text[2] & 0xfc) == 0x98;
        wake_buffer_add_text(out, *text == '\'' || is_curly ? "'" : "");
        wake_buffer_add_char(out, *text);
    }
    wake_buffer_add_char(out, '\'');
}

void add_shell_word(struct wake_buffer *out, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:\\";
    size_t length = strlen(text);
    if (length && strspn(text, plain) == length) {
        wake_buffer_add_text(out, text);
    } else if (length && !strpbrk(text, "\"$`%") && !strstr(text, "\xe2\x80") &&
               text[length - 1] != '\\') {
        wake_buffer_add_char(out, '"');
        wake_buffer_add_text(out, text);
        wake_buffer_add_char(out, '"');
    } else {
        add_literal(out, text);
    }
}

void add_shell_setting(struct wake_buffer *out, const char *setting)
{
    size_t name = strcspn(setting, "=") + 1;
    wake_buffer_add_text(out, "$env:");
    wake_buffer_add(out, setting, name);
    add_literal(out, setting + name);
    wake_buffer_add_text(out, "; ");
}

void add_shell_program(struct wake_buffer *out, const char *executable)
{
    WAKE_SCOPED_BUFFER path = {0};
    wake_buffer_add_text(&path, executable && !word_is_path(executable) ? "./" : "");
    wake_buffer_add_text(&path, executable ? executable : "PROGRAM");
    wake_buffer_add_text(out, "& ");
    add_shell_word(out, wake_buffer_text(&path));
}

bool word_is_path(const char *word)
{
    return strpbrk(word, "/\\") || wake_path_is_absolute(word);
}

void add_typed_path(struct wake_buffer *out, const char *path)
{
    for (; *path; path++)
        wake_buffer_add_char(out, (char)(*path == '\\' ? '/' : *path));
}
