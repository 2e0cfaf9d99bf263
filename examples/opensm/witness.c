/*
 * Only for checking the trace. Before it passes a call on to wake_vlog, it appends what vsnprintf
 * makes of it to the file witness/TID, ended by one newline and a zero byte.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wakelog.h>

static int own_file(void)
{
    static _Thread_local int fd = -1;
    if (fd < 0) {
        char path[32];
        snprintf(path, sizeof path, "witness/%d", gettid());
        fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    }
    return fd;
}

void wake_vlog(int level, const char *module, const char *format, va_list arguments)
{
    static _Thread_local __typeof__(wake_vlog) *real;
    char text[16384];
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(text, sizeof text - 1, format, copy);
    va_end(copy);
    if (length < 0 || length >= (int)sizeof text - 1)
        abort();
    if (length == 0 || text[length - 1] != '\n')
        text[length++] = '\n';
    text[length++] = '\0';
    if (write(own_file(), text, (size_t)length) != length)
        abort();

    if (!real)
        *(void **)&real = dlsym(RTLD_NEXT, "wake_vlog");
    real(level, module, format, arguments);
}
