/* Records that other tools find hard: long ones, deep ones and odd ones. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <wakelog.h>

static const char *repeated(const char *piece)
{
    static char text[4001];
    for (size_t i = 0; i < sizeof text - 1; i++)
        text[i] = piece[i % strlen(piece)];
    return text;
}

static void long_records(void)
{
    const char *text = repeated("\xc3\xa9");
    WAKE_INFO("long %s %s %s %s end", text, text, text, text);
    text = repeated("\x01");
    for (int i = 0; i < 12; i++)
        WAKE_DEBUG("escaped %s %s %s %s", text, text, text, text);
}

static void odd_records(void)
{
    const char *volatile nothing = NULL;
    WAKE_TAG("odd.key-1", 7);
    WAKE_INFO("null %s %d", nothing, 5);
    WAKE_INFO("doubles %g %g %g %g", 0.00012345678901234567, -0.1, DBL_MAX, (double)NAN);
    WAKE_INFO("bytes %s%c.", "\xff\xc3(\x1b[0m \xf0\x9f\x99\x82", 0);
    WAKE_INFO("lines %s", "one\n\nPRIORITY=0\n<0>2026-12-25T11:30:42.123456789Z 1/1 error a b.c:1");
    WAKE_INFO("%s", "");
}

static void descend(int depth) /* NOLINT(misc-no-recursion) */
{
    WAKE_SCOPE();
    WAKE_DEBUG("depth %d", depth);
    if (depth < 600)
        descend(depth + 1);
}

/* An argument asks for one more message, of that width. */
int main(int argc, char **argv)
{
    long_records();
    if (argc > 1)
        WAKE_INFO("wide %*d", (int)strtol(argv[1], NULL, 10), 1);
    odd_records();
    descend(1);
    WAKE_INFO("last");
}
