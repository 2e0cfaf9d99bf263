/* What Windows has no need of: traces outlast a logout there, and nothing forks. */
#include "tool/system/descriptors.h"
#include "tool/system/rescued_folders.h"
#include "tool/system/unnamed_traces.h"

uint64_t descriptors_raise_limit(void)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    return files.rlim_cur;
}

void rescued_folders_each(bool is_named, void (*visit)(void *, const char *), void *context)
{
    (void)is_named, (void)visit, (void)context;
}

void unnamed_traces_each(uint64_t run_id, void (*visit)(void *, const char *), void *context)
{
    (void)run_id, (void)visit, (void)context;
}
