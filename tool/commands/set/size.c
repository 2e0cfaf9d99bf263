#include "tool/commands/set/size.h"

#include <stdio.h>

#include "lib/base/size.h"
#include "tool/targets/resolve.h"

static enum status resize_all(const struct targets *targets, const struct resize *resize)
{
    enum status status = STATUS_DONE;
    size_t running = 0;
    for (size_t i = 0; i < targets->count; i++)
        running += targets->items[i]->program.state == STATE_RUNNING;
    for (size_t i = 0; i < targets->count && status == STATUS_DONE; i++) {
        struct target *target = targets->items[i];
        if (!target->kind->resize)
            return report(STATUS_REFUSED, "%s is %s, which has no size to set", target->path,
                          target->kind->noun);
        /* A run may have traces that have ended. */
        if (!running || target->program.state == STATE_RUNNING)
            status = target->kind->resize(target, resize);
    }
    return status;
}

static bool asks_for_rules(const struct arguments *arguments)
{
    return arguments->count > 1 || option_given(arguments, "reset") ||
           option_given(arguments, "for") || option_given(arguments, "limit");
}

int set_size(const struct arguments *arguments, int (*set_rules)(const struct arguments *))
{
    SCOPED_TARGETS targets = {0};
    struct resize resize = {.typed = option_value(arguments, "size"), .dry_run = true};
    if (!wake_parse_size(resize.typed, INT64_MAX, &resize.bytes))
        return report(STATUS_REFUSED, "--size: '%s' is not a size such as 64M or 1G", resize.typed);
    enum status status = targets_add(&targets, arguments->operands[0]);
    if (status == STATUS_DONE)
        status = resize_all(&targets, &resize);
    if (status == STATUS_DONE && asks_for_rules(arguments))
        status = set_rules(arguments);
    if (status != STATUS_DONE)
        return (int)status;
    resize.dry_run = option_given(arguments, "dry-run");
    status = resize_all(&targets, &resize);
    if (status == STATUS_DONE)
        printf("the trace %s %s\n", resize.dry_run ? "would hold" : "now holds", resize.typed);
    return (int)status;
}
