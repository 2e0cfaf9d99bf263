/* Does what each line of its input says, and answers once it has. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include <wakelog.h>

static HMODULE plugin;

static void call_everything(int step)
{
    FARPROC call = plugin ? GetProcAddress(plugin, "plugin_call") : NULL;
    WAKE_ONCE(WAKE_LEVEL_INFO, "host called");
    WAKE_TRACE("host %d", step);
    wake_log(WAKE_LEVEL_TRACE, "other", "bridged %d", step);
    if (call)
        ((void (*)(int))(void (*)(void))call)(step);
}

static int obey(const char *word, const char *argument, int step)
{
    if (strcmp(word, "load") == 0)
        return (plugin = LoadLibraryA(argument)) != NULL;
    if (strcmp(word, "unload") == 0)
        return FreeLibrary(InterlockedExchangePointer((void **)&plugin, NULL));
    if (strcmp(word, "start") == 0)
        return wake_start(NULL, 0) == 0;
    if (strcmp(word, "rules") == 0)
        return wake_control(argument) >= 0;
    if (strcmp(word, "abort") == 0)
        abort();
    if (strcmp(word, "exit") == 0)
        exit(0);
    call_everything(step);
    return 1;
}

int main(void)
{
    char line[256];
    for (int step = 1; fgets(line, sizeof line, stdin); step++) {
        const char *word = strtok(line, " \r\n"), *argument = strtok(NULL, "\r\n");
        printf("%s %d\n", obey(word, argument, step) ? "done" : "failed", step);
        fflush(stdout);
    }
    return 0;
}
