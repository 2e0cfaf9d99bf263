#include "tool/commands/postmortem/print.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/format/site.h"
#include "lib/printf/escape.h"

enum { INNER_FRAMES = 96, OUTER_FRAMES = 32 };

void print_line(const char *format, ...)
{
    char text[8192];
    char room[sizeof text];
    WAKE_SCOPED_BUFFER line = WAKE_BUFFER_IN(room);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    wake_add_escaped(&line, text, strlen(text));
    puts(wake_buffer_text(&line));
}

static void print_place(uint64_t number, uint64_t pc, const struct place *place)
{
    char where[4096] = "";
    if (place->file)
        snprintf(where, sizeof where, " at %s:%d", place->file, place->line);
    else if (place->object)
        snprintf(where, sizeof where, " (%s+0x%" PRIx64 ")", wake_base_name(place->object->path),
                 pc - place->object->start);
    print_line("  #%-3" PRIu64 " 0x%012" PRIx64 " %s%s%s", number, pc,
               place->function ? place->function : "??", where, place->inlined ? " (inlined)" : "");
}

static void print_frame(struct unwinder *unwinder, const struct frame *frame, uint64_t number)
{
    struct place places[PLACES_MAX];
    size_t count = unwinder_places(unwinder, frame, places);
    for (size_t i = 0; i < count; i++)
        print_place(number, frame->pc, &places[i]);
    if (frame->count > 1)
        print_line("       ... the same call %" PRIu64 " more time%s", frame->count - 1,
                   frame->count == 2 ? "" : "s");
}

void print_stack(struct unwinder *unwinder, const struct snapshot_thread *thread, bool whole)
{
    struct stack stack = unwinder_stack(unwinder, thread);
    uint64_t number = 0;
    uint64_t skipped = 0;
    for (size_t i = 0; i < stack.count; number += stack.frames[i++].count) {
        if (!whole && i >= INNER_FRAMES && i + OUTER_FRAMES < stack.count) {
            skipped += stack.frames[i].count;
            continue;
        }
        if (skipped)
            print_line("       ... %" PRIu64 " more, which --all-frames shows", skipped);
        skipped = 0;
        print_frame(unwinder, &stack.frames[i], number);
    }
    if (stack.incomplete)
        print_line("       ... any further callers are not known");
    free(stack.frames);
}

void print_binary_problem(const char *label, const struct snapshot_object *object,
                          const struct binary *binary)
{
    char wanted[2 * BUILD_ID_MAX + 1];
    char found[2 * BUILD_ID_MAX + 1];
    if (binary->verdict == BINARY_MISMATCHED)
        print_line("%s%s does not match and is not used: its build id is %s, but what ran had %s",
                   label, binary->path,
                   binary->build_id.length ? build_id_text(&binary->build_id, found) : "missing",
                   build_id_text(&object->build_id, wanted));
    else if (binary->verdict == BINARY_MISSING && binary->error == ENOENT)
        print_line("%s%s is gone", label, object->path);
    else if (binary->verdict == BINARY_MISSING)
        print_line("%s%s cannot be read: %s", label, object->path, strerror(binary->error));
    else if (binary->verdict == BINARY_UNVERIFIED)
        print_line("%s%s is used unchecked: the build id of what ran is not known", label,
                   binary->path);
}
