/* Records before and after each of 1,000 calls into the driver. */
#include <fcntl.h>
#include <stdio.h>
#include <wakelog.h>

int main(void)
{
    int driver = open("/sys/module/recorded/parameters/answer", O_WRONLY | O_CLOEXEC);
    for (int round = 0; round < 1000; round++) {
        WAKE_DEBUG("round %d before", round);
        if (dprintf(driver, "%d", round) < 0)
            return 1;
        WAKE_DEBUG("round %d after", round);
    }
    return 0;
}
