/*
 * A program with sites of every sort, which runs them on command. It takes a command from each
 * argument, or else from each line of its input, and answers each with a line of output.
 */
#define WAKE_MODULE "net"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wakelog.h>

WAKE_CLASS(LINK, 3);
WAKE_CLASS(ROUTE, 4);

static void levels(void)
{
    WAKE_ERROR("an error");
    WAKE_WARN("a warning");
    WAKE_INFO("some info");
    WAKE_DEBUG("some debug");
    WAKE_TRACE("some trace");
}

static void details(void)
{
    WAKE_AT(WAKE_LEVEL_DEBUG, 2, LINK, "link detail 2");
    WAKE_AT(WAKE_LEVEL_TRACE, 3, ROUTE, "route detail 3");
    WAKE_AT(WAKE_LEVEL_TRACE, 4, NONE, "plain detail 4");
}

static void dump(void)
{
    if (WAKE_ENABLED(WAKE_LEVEL_DEBUG))
        WAKE_DEBUG("costly dump");
}

static void rare(void)
{
    WAKE_DEBUG("rare path");
    WAKE_TRACE("rare trace");
}

static int flood(int count)
{
    int evaluated = 0;
    for (int i = 0; i < count; i++)
        WAKE_DEBUG("flood %d", evaluated++);
    return evaluated;
}

static void swallow(void *context, int level, const char *line, size_t length)
{
    (void)context, (void)level, (void)line, (void)length;
}

static int obey(char *command)
{
    static void *plugin;
    const char *verb = strsep(&command, " "), *argument = command ? command : "";
    if (strcmp(verb, "run") == 0) {
        levels();
        details();
        dump();
    } else if (strcmp(verb, "rare") == 0) {
        rare();
    } else if (strcmp(verb, "flood") == 0) {
        return flood((int)strtol(argument, NULL, 10));
    } else if (strcmp(verb, "control") == 0) {
        return wake_control(argument);
    } else if (strcmp(verb, "sink") == 0) {
        wake_set_sink(swallow, NULL);
    } else if (strcmp(verb, "load") == 0) {
        plugin = dlopen(argument, RTLD_NOW);
        return plugin ? 0 : -1;
    } else if (strcmp(verb, "unload") == 0) {
        return plugin ? dlclose(plugin) : -1;
    }
    return 0;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        printf("%d\n", obey(argv[i]));
    for (char line[4096]; argc == 1 && fgets(line, sizeof line, stdin); fflush(stdout)) {
        line[strcspn(line, "\n")] = '\0';
        printf("%d\n", obey(line));
    }
    return 0;
}
