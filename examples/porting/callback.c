/* A library that logs through a callback, and a program that passes its messages to wakelog. */
#include <wakelog.h>

/* The library. */

enum codec_severity { CODEC_FAILURE, CODEC_DETAIL };
static void (*codec_logger)(enum codec_severity, const char *, va_list);

static void codec_log(enum codec_severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    codec_logger(severity, format, arguments);
    va_end(arguments);
}

static void codec_decode(int frame)
{
    codec_log(CODEC_DETAIL, "frame %d has %zu bytes\n", frame, (size_t)frame * 512);
    if (frame == 2)
        codec_log(CODEC_FAILURE, "frame %d is %s\n", frame, "damaged");
}

/* The program. */

__attribute__((format(printf, 2, 0))) static void to_wakelog(enum codec_severity severity,
                                                             const char *format, va_list arguments)
{
    int level = severity == CODEC_FAILURE ? WAKE_LEVEL_ERROR : WAKE_LEVEL_DEBUG;
    wake_vlog(level, "codec", format, arguments);
}

int main(void)
{
    codec_logger = to_wakelog;
    codec_decode(1);
    codec_decode(2);
    return 0;
}
