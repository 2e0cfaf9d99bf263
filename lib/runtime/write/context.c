#include "lib/runtime/write/context.h"

#include "lib/format/core_view.h"
#include "lib/runtime/state/member.h"

uint64_t wake_context_renew(struct wake_runtime *runtime, const struct wake_thread *thread,
                            struct wake_lane *lane)
{
    struct wake_image *image = &runtime->image;
    struct wake_renewal *renewal = &lane->renewal;
    uint64_t start = wake_clock_find(image, &renewal->line);
    renewal->header = image->header;
    renewal->counter_kind = image->counter_kind;
    lane->context = (struct wake_context){
        .pid = runtime->process->pid, .tid = thread->tid, .scale = renewal->line.scale};
    wake_context_enter_segment(lane, start);
    renewal->member = wake_member_note_activity(runtime);
    renewal->uptime_lead = wake_boot_ns() - wake_wall_ns();
    renewal->committed_changes = wake_extra(image)->committed_changes;
    wake_core_view_update(image);
    return renewal->line.window;
}
