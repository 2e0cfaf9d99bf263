/* Reads the input as a core, plain or compressed, and as a crash block; then unwinds each. */
#include <stdlib.h>

#include "tests/fuzz/support.h"
#include "tool/sources/core/core.h"
#include "tool/unwind/resolver.h"

enum { THREADS_MAX = 4 };

static void unwind(const struct process_snapshot *snapshot)
{
    struct stacks stacks = {0};
    struct process_snapshot some = *snapshot;
    some.thread_count = some.thread_count < THREADS_MAX ? some.thread_count : THREADS_MAX;
    /* Whatever this machine's binaries hold is no part of the input. */
    for (size_t i = 0; i < snapshot->object_count; i++)
        snapshot->objects[i].path[0] = '\0';
    struct resolver *resolver = resolver_open(&stacks, &(struct binary_search){0});
    resolver_add_process(resolver, &some);
    resolver_close(resolver);
    stacks_free(&stacks);
}

static void read_crash(void *context, const void *body, size_t size)
{
    (void)context;
    struct process_snapshot snapshot = {0};
    if (snapshot_read_crash(&snapshot, body, size, ""))
        unwind(&snapshot);
    snapshot_free(&snapshot);
}

static void read_core(const uint8_t *data, size_t size)
{
    struct target *target = NULL;
    struct site_list sites;
    struct event event;
    int fd = file_of(data, size);
    if (core_kind.open("core", fd, &target) != STATUS_DONE)
        return;
    core_kind.sites(target, &sites);
    if (core_kind.start(target, &(struct reading){0}) == STATUS_DONE)
        while (core_kind.next(target, &event) == NEXT_EVENT)
            continue;
    core_kind.crashes(target, read_crash, NULL);
    unwind(&core_dump(target)->snapshot);
    core_kind.close(target);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (core_kind.recognise(data, size))
        read_core(data, size);
    else
        read_crash(NULL, data, size);
    return 0;
}
