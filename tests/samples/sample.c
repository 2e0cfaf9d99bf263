/* Leaves one record of each kind, and dies. */
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <wakelog.h>

enum { PORT_DOWN = -1, PORT_ACTIVE = 4 };
enum { READ = 1, WRITE = 2 };
WAKE_ENUM(port_state, PORT_DOWN, PORT_ACTIVE);
WAKE_FLAGS(rights, READ, WRITE);
WAKE_CLASS(ROUTING, 3);

__attribute__((format(printf, 1, 2))) static void callback(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(WAKE_LEVEL_INFO, "callback", format, arguments);
    va_end(arguments);
}

static void log_each_kind(void)
{
    WAKE_SCOPE();
    WAKE_INFO("no arguments");
    WAKE_DEBUG("integers %d %hhx %ju", -7, (unsigned char)0xab, UINTMAX_MAX);
    WAKE_DEBUG("reals %.3f %g %Lf", 2.5, 1e-9, 0.25L);
    WAKE_DEBUG("text [%s] [%.*s] [%c]\nand a second line", "whole", 3, "cut short", 'c');
    WAKE_DEBUG("names %s %s", WAKE_NAME(port_state, PORT_DOWN), WAKE_NAME(rights, 0x43));
    WAKE_AT(WAKE_LEVEL_TRACE, 4, ROUTING, "a class and a detail");
    WAKE_HEX(WAKE_LEVEL_DEBUG, "packet", "\x01\x02 twenty bytes long", 20);
    callback("through a callback: %d %s", 42, "text");
    errno = ENOENT;
    WAKE_ERROR("an error: %m");
}

int main(void)
{
    wake_control("+r");
    log_each_kind();
    for (int i = 0; i < 3; i++)
        WAKE_INFO("port %d", i);
    return raise(SIGKILL);
}
