#include "lib/runtime/start/descendants.h"

#include "lib/format/folder.h"
#include "lib/format/mapping_turn.h"
#include "lib/os/file.h"
#include "lib/os/sandbox.h"
#include "lib/runtime/prune/trace_file.h"
#include "lib/runtime/start/run_folder.h"

/* Each round finds one more generation, and the children that were forked during the last. */
enum { DESCENDANT_ROUNDS_MAX = 16 };

struct descendant_search {
    struct wake_runtime *runtime;
    const struct wake_rules *batch;
    struct wake_buffer reached; /* ids of traces */
    bool found_parent;          /* in this round */
};

static bool descendant_was_reached(const struct descendant_search *search, uint64_t id)
{
    const uint64_t *ids = (const void *)search->reached.data;
    for (size_t i = 0; i < search->reached.length / sizeof id; i++)
        if (ids[i] == id)
            return true;
    return false;
}

/* The first process needs no unbroken line, whose ended traces may have been pruned. */
static bool is_new_descendant(const struct descendant_search *search,
                              const struct wake_file_head *head)
{
    const struct wake_header_extra *own = wake_extra(&search->runtime->image);
    return head->extra.run_id == own->run_id &&
           !descendant_was_reached(search, head->header.identity.id) &&
           (!own->parent_trace || descendant_was_reached(search, head->extra.parent_trace));
}

static void descendant_consider(struct descendant_search *search, int folder, const char *name)
{
    struct wake_trace_file file;
    if (!wake_trace_file_read(folder, name, &file) || !is_new_descendant(search, &file.head))
        return;
    wake_buffer_add(&search->reached, &file.head.header.identity.id, sizeof(uint64_t));
    search->found_parent |= file.head.extra.parted_children != 0;
    WAKE_SCOPED_TRACE_FILE image = {0};
    if (file.life == WAKE_LIFE_ENDED || !wake_trace_file_map(folder, name, &image))
        return;
    wake_apply_rules(&image, search->batch, NULL);
    search->found_parent |= wake_extra(&image)->parted_children != 0;
}

static void descendants_search_once(struct descendant_search *search, int folder)
{
    WAKE_SCOPED_BUFFER names = {0};
    wake_folder_list(folder, &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1)
        descendant_consider(search, folder, names.data + at);
}

/* Not inlined, so that a process without such children does not pay for its stack. */
__attribute__((noinline)) static void descendants_search(struct descendant_search *search)
{
    struct wake_new_file place;
    search->found_parent = wake_run_folder_open(&search->runtime->folder, &place) == 0;
    for (int round = 0; search->found_parent && round < DESCENDANT_ROUNDS_MAX; round++) {
        search->found_parent = false;
        descendants_search_once(search, place.folder);
    }
    wake_new_file_close(&place);
}

void wake_descendants_apply_rules(struct wake_runtime *runtime, const struct wake_rules *batch)
{
    if (!runtime->has_file || !wake_extra(&runtime->image)->parted_children ||
        wake_may_be_in_sandbox())
        return;
    /* Another thread's child must inherit neither the folder nor its sibling's trace. */
    WAKE_SCOPED_TURN turn = {0};
    wake_turn_begin(&runtime->image, &turn);
    runtime->process->holds_other_traces = true;
    struct descendant_search search = {.runtime = runtime, .batch = batch};
    wake_buffer_add(&search.reached, &runtime->image.header->identity.id, sizeof(uint64_t));
    descendants_search(&search);
    wake_buffer_free(&search.reached);
    runtime->process->holds_other_traces = false;
}
