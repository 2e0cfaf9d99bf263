#define WAKE_MODULE "capped"
#define WAKE_MAX_LEVEL WAKE_LEVEL_INFO
#include <wakelog.h>

void capped(void);

void capped(void)
{
    WAKE_SCOPE();
    WAKE_INFO("kept by the build");
    WAKE_DEBUG("removed by the build");
}
