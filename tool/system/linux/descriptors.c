#include "tool/system/descriptors.h"

#include <sys/resource.h>

uint64_t descriptors_raise_limit(void)
{
    struct rlimit files = {0};
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 &&
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max}) == 0)
        return files.rlim_max;
    return files.rlim_cur;
}
