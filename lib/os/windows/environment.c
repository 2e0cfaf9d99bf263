#include <stdatomic.h>

#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/os/windows/win32.h"

struct kept_text {
    struct kept_text *next;
    char text[];
};

const char *wake_win32_keep(const char *text)
{
    struct wake_win32_shared *shared = wake_win32_shared();
    for (const struct kept_text *kept = shared->texts; kept; kept = kept->next)
        if (strcmp(kept->text, text) == 0)
            return kept->text;
    size_t size = strlen(text) + 1;
    struct kept_text *fresh = wake_map_pages(sizeof *fresh + size);
    if (!fresh)
        return NULL;
    memcpy(fresh->text, text, size);
    while (!atomic_compare_exchange_weak(&shared->texts, &fresh->next, fresh))
        continue;
    return fresh->text;
}

/* cmd.exe keeps the space in `set A=1 && app`, and the quotes in `set A="b c"`. */
static const char *value_as_meant(char *text)
{
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ')
        text[--length] = '\0';
    if (*text != '"' || strchr(text + 1, '"') != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

/* getenv would give it in the code page, which cannot hold every path. */
const char *wake_environment(const char *name)
{
    wchar_t wide_name[64];
    if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, sizeof wide_name / sizeof(wchar_t)))
        return NULL;
    DWORD count = GetEnvironmentVariableW(wide_name, NULL, 0);
    size_t room = (size_t)count * 3 + 1, size = count * sizeof(wchar_t) + room;
    wchar_t *wide = count ? wake_map_pages(size) : NULL;
    if (!wide)
        return NULL;
    char *text = (char *)(wide + count);
    GetEnvironmentVariableW(wide_name, wide, count);
    wake_narrow_text(text, room, wide);
    const char *kept = wake_win32_keep(value_as_meant(text));
    wake_unmap(wide, size);
    return kept;
}
