/* A tool that had `if (verbose > 1) fprintf(stderr, ...)`. Its -v and -vv print what they did. */
#include <unistd.h>
#include <wakelog.h>

int main(int argc, char **argv)
{
    int verbose = 0;
    for (int option; (option = getopt(argc, argv, "v")) != -1; verbose++)
        if (option != 'v')
            return 2;

    wake_set_format("{msg}");
    if (verbose)
        wake_control(verbose > 1 ? "debug" : "info");

    WAKE_INFO("copying %d files\n", 2);      /* was: if (verbose) */
    WAKE_DEBUG("%s has %d bytes\n", "a", 5); /* was: if (verbose > 1) */
    WAKE_ERROR("cannot read %s\n", "b");     /* was: always */
    return 0;
}
