#include "lib/runtime/print/destinations.h"

#include "lib/os/folder.h"
#include "lib/os/memory.h"
#include "lib/os/sandbox.h"
#include "lib/printf/libc_format.h"
#include "lib/runtime/print/daemons.h"
#include "lib/runtime/print/warn.h"

_Static_assert(2 * WAKE_OUTPUTS_MAX <= WAKE_CHANNEL_TAGS, "two lists are open during a change");

static int make_absolute_path(char to[WAKE_PATH_MAX], const char *path, size_t length)
{
    size_t start = 0;
    if (!length)
        return -ENOENT;
    if (!wake_path_is_absolute(path)) {
        int error = wake_working_folder(to, WAKE_PATH_MAX - 1);
        if (error)
            return error;
        start = strlen(to);
        to[start++] = '/';
    }
    for (; length > 2 && path[0] == '.' && path[1] == '/'; length -= 2)
        path += 2;
    if (length >= WAKE_PATH_MAX - start)
        return -ENAMETOOLONG;
    memcpy(to + start, path, length);
    to[start + length] = '\0';
    return 0;
}

static int find_destination_path(char to[WAKE_PATH_MAX], const struct wake_output_item *item)
{
    *to = '\0';
    if (item->path)
        return make_absolute_path(to, item->path, (size_t)(item->name + item->length - item->path));
    const char *usual = item->kind == WAKE_TO_SYSLOG ? WAKE_SYSLOG_SOCKET : WAKE_JOURNAL_SOCKET;
    return item->kind > WAKE_TO_FILE ? make_absolute_path(to, usual, strlen(usual)) : 0;
}

static int open_destination(struct wake_destination *destination)
{
    if (destination->kind < WAKE_TO_FILE)
        return 0;
    return destination->kind == WAKE_TO_FILE
               ? wake_channel_open_file(&destination->channel, destination->path)
               : wake_channel_connect(&destination->channel, destination->path);
}

/* An output that is named twice gets each line once. */
static int add_destination(struct wake_destinations *destinations,
                           const struct wake_output_item *item)
{
    char *path = destinations->paths[destinations->count];
    int error = find_destination_path(path, item);
    if (error)
        return error;
    struct wake_destination *destination = destinations->destinations;
    for (; destination < destinations->destinations + destinations->count; destination++) {
        if (destination->kind == item->kind && strcmp(destination->path, path) == 0) {
            destination->level =
                item->level > destination->level ? item->level : destination->level;
            return 0;
        }
    }
    *destination =
        (struct wake_destination){.kind = item->kind, .level = item->level, .path = path};
    destination->channel.tag = destinations->first_tag + (unsigned)destinations->count++;
    destination->channel.may_be_stream = item->kind == WAKE_TO_SYSLOG;
    return open_destination(destination);
}

/* Where the names are too long together, each keeps its end, so that no level is lost. */
static void spell_output_list(struct wake_destinations *destinations,
                              const struct wake_output_list *list)
{
    struct wake_buffer shown = WAKE_BUFFER_IN(destinations->shown);
    size_t room = sizeof destinations->shown - list->count * sizeof "...@error,", wanted = 0;
    for (size_t i = 0; i < list->count; i++)
        wanted += list->items[i].length;
    for (size_t i = 0; i < list->count; i++) {
        const struct wake_output_item *item = &list->items[i];
        bool is_cut = wanted > room && item->length > room / list->count;
        size_t kept = is_cut ? room / list->count : item->length;
        wake_buffer_add_text(&shown, i ? "," : "");
        wake_buffer_add_text(&shown, is_cut ? "..." : "");
        wake_buffer_add(&shown, item->name + item->length - kept, kept);
        if (list->count > 1 || item->level != WAKE_LEVEL_TRACE ||
            memchr(item->name, '@', item->length)) {
            wake_buffer_add_char(&shown, '@');
            wake_buffer_add_text(&shown, item->level ? wake_level_name(item->level) : "off");
        }
    }
}

int wake_destinations_open(struct wake_destinations **opened, const struct wake_output_list *list,
                           const struct wake_destinations *current,
                           const struct wake_output_item **failed)
{
    struct wake_destinations *destinations = wake_map_pages(sizeof *destinations);
    *failed = list->items;
    if (!destinations)
        return -ENOMEM;
    destinations->first_tag = current && !current->first_tag ? WAKE_OUTPUTS_MAX : 0;
    for (; *failed < list->items + list->count; ++*failed) {
        int result = (*failed)->level ? add_destination(destinations, *failed) : 0;
        if (result < 0) {
            wake_destinations_undo(destinations);
            return result;
        }
    }
    spell_output_list(destinations, list);
    *opened = destinations;
    return 0;
}

void wake_destinations_reopen(struct wake_destinations *destinations)
{
    for (size_t i = 0; i < destinations->count; i++)
        open_destination(&destinations->destinations[i]);
}

void wake_destinations_close(struct wake_destinations *destinations)
{
    for (size_t i = 0; i < destinations->count; i++)
        wake_channel_close(&destinations->destinations[i].channel);
    wake_unmap(destinations, sizeof *destinations);
}

void wake_destinations_undo(struct wake_destinations *destinations)
{
    for (size_t i = 0; i < destinations->count; i++)
        wake_channel_unmake_file(&destinations->destinations[i].channel,
                                 destinations->destinations[i].path);
    wake_destinations_close(destinations);
}

/* Not inlined, so that other outputs do not pay for its stack. */
__attribute__((noinline)) static int send_to_daemon(struct wake_destination *destination,
                                                    struct wake_write_turn *turn,
                                                    const struct wake_entry *entry,
                                                    const struct wake_buffer *line)
{
    char space[512];
    WAKE_SCOPED_BUFFER message = WAKE_BUFFER_IN(space);
    size_t next = 0;
    int result;
    do {
        message.length = 0;
        if (destination->kind == WAKE_TO_SYSLOG)
            next = wake_compose_for_syslog(&message, entry, line->data, line->length, next);
        else
            wake_compose_for_journal(&message, entry);
        wake_buffer_text(&message);
        if (message.failed)
            return -ENOMEM;
        result = wake_channel_send(&destination->channel, destination->path, turn, entry->tid,
                                   message.data, message.length);
    } while (next && result == 0);
    return result;
}

__attribute__((noinline)) static void warn_of_lost_lines(const struct wake_destination *destination,
                                                         int error)
{
    char space[160];
    WAKE_SCOPED_BUFFER reason = WAKE_BUFFER_IN(space);
    wake_add_error(&reason, error, &(struct wake_format_spec){.precision = WAKE_ABSENT});
    if (wake_may_be_in_sandbox())
        wake_buffer_add_text(&reason, "; it is not opened again, since the program may be in a "
                                      "sandbox (see WAKELOG_SANDBOX)");
    wake_warn("cannot print to ", destination->path, ": ",
              error == EAGAIN ? "its reader has stalled" : wake_buffer_text(&reason), NULL);
}

void wake_destination_write(struct wake_destination *destination, struct wake_write_turn *turn,
                            const struct wake_entry *entry, const struct wake_buffer *line)
{
    static const int streams[] = {[WAKE_TO_STDERR] = WAKE_STDERR,
                                  [WAKE_TO_STDOUT] = WAKE_STDOUT,
                                  [WAKE_TO_DEBUGGER] = WAKE_DEBUGGER};
    int error = 0;
    if (destination->kind == WAKE_TO_FILE)
        error = wake_channel_append(&destination->channel, destination->path, turn, entry->tid,
                                    entry->ns, line->data, line->length);
    else if (destination->kind > WAKE_TO_FILE)
        error = send_to_daemon(destination, turn, entry, line);
    else
        wake_stream_write(streams[destination->kind], &destination->channel, turn, entry->tid,
                          line->data, line->length);
    if (error && !atomic_exchange(&destination->warned, true))
        warn_of_lost_lines(destination, -error);
}
