#include "lib/runtime/print/output.h"

#include "lib/os/memory.h"
#include "lib/os/process.h"
#include "lib/os/streams.h"
#include "lib/printf/libc_format.h"
#include "lib/runtime/print/receivers.h"

struct wake_output *wake_output_create(void)
{
    struct wake_output *output = wake_map_pages(sizeof *output);
    if (output)
        output->standard_error.kind = WAKE_TO_STDERR;
    return output;
}

void wake_output_expect_sandbox(struct wake_runtime *runtime)
{
    struct wake_destinations *current = wake_receiver_current(runtime, WAKE_ROLE_DESTINATIONS);
    wake_streams_prepare();
    if (current)
        wake_destinations_reopen(current);
}

static int prepare_output_list(struct wake_runtime *runtime, const struct wake_output_list *list,
                               struct wake_output_change *change,
                               const struct wake_output_item **failed)
{
    *failed = list->items;
    change->slot = wake_receiver_vacant(runtime);
    if (change->slot == WAKE_NO_RECEIVER)
        return -EBUSY;
    return wake_destinations_open(&change->destinations, list,
                                  wake_receiver_current(runtime, WAKE_ROLE_DESTINATIONS), failed);
}

int wake_output_prepare(struct wake_runtime *runtime, const char *where,
                        struct wake_output_change *change)
{
    struct wake_output_list list;
    const struct wake_output_item *failed;
    wake_output_list_of_one(&list, where);
    return prepare_output_list(runtime, &list, change, &failed);
}

void wake_output_commit(struct wake_runtime *runtime, struct wake_output_change *change)
{
    if (!change->destinations)
        return;
    memcpy(runtime->image.header->output, change->destinations->shown,
           sizeof change->destinations->shown);
    wake_receiver_install(runtime, change->slot, WAKE_ROLE_DESTINATIONS, NULL,
                          change->destinations);
    change->destinations = NULL;
}

void wake_output_abandon(struct wake_output_change *change)
{
    if (change->destinations)
        wake_destinations_undo(change->destinations);
    change->destinations = NULL;
}

static void blame_output(struct wake_buffer *complaint, const char *name, size_t length)
{
    wake_buffer_add_text(complaint, "cannot print to '");
    wake_buffer_add(complaint, name, length);
    wake_buffer_add_text(complaint, "': ");
}

int wake_output_choose(struct wake_runtime *runtime, const char *list,
                       struct wake_buffer *complaint)
{
    struct wake_output_list parsed;
    const char *fault = wake_output_list_parse(&parsed, list);
    if (fault) {
        blame_output(complaint, list, strlen(list));
        wake_buffer_add_text(complaint, fault);
        return -EINVAL;
    }
    struct wake_output_change change = {0};
    const struct wake_output_item *failed;
    int result = prepare_output_list(runtime, &parsed, &change, &failed);
    if (result == 0) {
        wake_output_commit(runtime, &change);
        return 0;
    }
    blame_output(complaint, failed->name, failed->length);
    wake_add_error(complaint, -result, &(struct wake_format_spec){.precision = WAKE_ABSENT});
    if (memchr(failed->name, ',', failed->length))
        wake_buffer_add_text(complaint, "; a list needs a level, as in stderr@warn,app.log");
    return result;
}

/* After chroot the zone's file is out of reach, so the zone of the last format stays. */
static void complete_format(struct wake_chosen_format *chosen,
                            const struct wake_chosen_format *previous)
{
    if (!chosen->line.has_local_time || !wake_zone_load(&chosen->zone)) {
        memset(&chosen->zone, 0, sizeof chosen->zone);
        if (previous)
            chosen->zone = previous->zone;
    }
    struct wake_identity *identity = &chosen->identity;
    wake_host_name(identity->host, sizeof identity->host);
    strncpy(identity->name, wake_program_name(), sizeof identity->name - 1);
}

int wake_output_choose_format(struct wake_runtime *runtime, const char *format,
                              struct wake_buffer *complaint)
{
    int slot = wake_receiver_vacant(runtime);
    struct wake_chosen_format *chosen =
        slot == WAKE_NO_RECEIVER ? NULL : wake_map_pages(sizeof *chosen);
    if (!chosen) {
        wake_buffer_add_text(complaint, "there is no room for it");
        return -ENOMEM;
    }
    if (!wake_line_format_parse(&chosen->line, format, complaint)) {
        wake_unmap(chosen, sizeof *chosen);
        return -EINVAL;
    }
    complete_format(chosen, wake_receiver_current(runtime, WAKE_ROLE_FORMAT));
    wake_receiver_install(runtime, slot, WAKE_ROLE_FORMAT, NULL, chosen);
    return 0;
}
