#include "lib/os/clock.h"

#include <fcntl.h>
#include <unistd.h>

#include "lib/arch/arch.h"

/* The kernel has checked that the counter is steady and agrees between processors, if it uses it.
 */
bool wake_system_trusts_cycles(void)
{
    char source[32] = "";
    int fd = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                  O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t length = read(fd, source, sizeof source - 1);
    close(fd);
    return length > 0 && strcmp(source, WAKE_CYCLES_SOURCE "\n") == 0;
}
