#define WAKE_DISABLE
#include <linux/jiffies.h>
#include <wakelog.h>

void disabled(void);

void disabled(void)
{
    WAKE_SCOPE();
    WAKE_ERROR("removed by the build");
    WAKE_LOG(jiffies & 3, "removed by the build");
}
