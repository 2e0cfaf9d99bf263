/* Makes ddtest print between two records of its own, a hundred times. */
#include <fcntl.h>
#include <unistd.h>
#include <wakelog.h>

int main(void)
{
    int parameter = open("/sys/module/ddtest/parameters/burst", O_WRONLY | O_CLOEXEC);
    for (int i = 0; i < 100; i++) {
        WAKE_INFO("before");
        if (write(parameter, "0", 1) != 1)
            return 1;
        WAKE_INFO("after");
        usleep(1000);
    }
    return 0;
}
