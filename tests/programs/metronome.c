/*
 * metronome once WORD      records the word and exits
 * metronome count N        records N numbers and exits
 * metronome run WORD       records the word, then ticks until the file `stop` appears
 * metronome daemon WORD    the same in a child, whose pid it prints before it exits
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <wakelog.h>

static void two_on_a_line(void)
{
    /* clang-format off */
    WAKE_TRACE("left \"twin\"\n"); WAKE_TRACE("right twin");
    /* clang-format on */
}

static void tick_until_stopped(void)
{
    for (int tick = 0; access("stop", F_OK) != 0; tick++) {
        if (tick % 10 == 0)
            WAKE_INFO("slow tick %d", tick);
        WAKE_DEBUG("fast tick %d", tick);
        WAKE_TRACE("hidden tick %d", tick);
        two_on_a_line();
        usleep(5000);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    if (strcmp(argv[1], "count") == 0) {
        for (long i = 0, count = strtol(argv[2], NULL, 10); i < count; i++)
            WAKE_DEBUG("number %ld", i);
        return 0;
    }
    pid_t child = strcmp(argv[1], "daemon") == 0 ? fork() : 0;
    if (child)
        return printf("%d\n", child) < 0;
    WAKE_INFO("hello %s", argv[2]);
    if (strcmp(argv[1], "once") != 0)
        tick_until_stopped();
    return 0;
}
