/* A program that keeps its old log, and lets wakelog decide what goes into it. */
#include <stdio.h>
#include <wakelog.h>

static void to_old_log(void *context, int level, const char *line, size_t length)
{
    fprintf(context, "<%d> %.*s", level, (int)length, line);
}

int main(int argc, char **argv)
{
    wake_set_sink(to_old_log, stdout);
    if (argc > 1 && wake_control(argv[1]) < 0) {
        fprintf(stderr, "bad log rules: %s\n", argv[1]);
        return 2;
    }
    WAKE_INFO("listening");
    WAKE_WARN("queue is %d%% full", 90);
    return 0;
}
