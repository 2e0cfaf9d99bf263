#include "tool/model/target.h"

#include <stdarg.h>
#include <stdio.h>

#include "lib/base/hash.h"
#include "lib/os/clock.h"

enum { DAMAGE_REPORTS_MAX = 20 };

void report_damage(struct target *target, const char *format, ...)
{
    static unsigned reports;
    target->damaged = true;
    if (reports > DAMAGE_REPORTS_MAX)
        return;
    if (reports++ == DAMAGE_REPORTS_MAX) {
        report(STATUS_DAMAGED, "there is more damage, which is not listed");
        return;
    }
    char text[REPORT_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report(STATUS_DAMAGED, "%.4096s: damaged: %s", target->path, text);
}

const char *run_state_name(enum run_state state)
{
    static const char *const names[] = {[STATE_NONE] = "unknown",
                                        [STATE_RUNNING] = "running",
                                        [STATE_EXITED] = "exited",
                                        [STATE_DIED] = "died"};
    return names[state];
}

const char *target_program_name(struct target *source, const struct event *event)
{
    const char *name =
        source->kind->name_program ? source->kind->name_program(source, event) : NULL;
    name = name ? name : source->program.name;
    return *name ? name : wake_base_name(source->path);
}

uint64_t counter_id_of(const uint8_t *boot_id, uint32_t counter_kind)
{
    static const uint8_t unknown[WAKE_BOOT_ID_SIZE];
    if (memcmp(boot_id, unknown, sizeof unknown) == 0)
        return 0;
    return wake_hash_bytes(counter_kind, boot_id, sizeof unknown) | 1;
}
