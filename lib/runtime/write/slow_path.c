#include "lib/runtime/write/slow_path.h"

#include "lib/format/clock.h"
#include "lib/format/ending.h"
#include "lib/runtime/print/print.h"
#include "lib/runtime/start/objects.h"
#include "lib/runtime/state/tags.h"
#include "lib/runtime/write/copy_ops.h"
#include "lib/runtime/write/gate.h"
#include "lib/runtime/write/recent_name.h"
#include "lib/runtime/write/site_rate.h"

/* Enough for most; signal handlers and small threads have little stack. */
enum { PAYLOAD_ARRAY_WORDS = 96 };

struct wake_buffer wake_payload_begin(struct wake_buffer array)
{
    struct wake_thread *thread = wake_this_thread;
    size_t *pages = thread->spare_pages ? atomic_exchange(&thread->spare_pages, NULL) : NULL;
    return pages ? (struct wake_buffer){(char *)pages, 0, *pages, true, false} : array;
}

void wake_payload_end(struct wake_buffer *payload)
{
    struct wake_thread *thread = wake_this_thread;
    size_t *none = NULL;
    if (!payload->mapped)
        return;
    size_t *pages = (void *)payload->data;
    *pages = payload->capacity;
    if (!thread->tid || !atomic_compare_exchange_strong(&thread->spare_pages, &none, pages))
        wake_buffer_free(payload);
}

static bool record_payload(struct wake_thread *thread, const struct wake_site_call *call,
                           const struct wake_entry *entry, uint64_t *ns)
{
    uint32_t id = call->cache->id;
    if (!thread || !(id & WAKE_SITE_ID_MAX))
        return false;
    struct wake_runtime *runtime = wake_the_runtime;
    struct wake_new_record record = {.id = id & WAKE_SITE_ID_MAX,
                                     .payload = entry->payload,
                                     .words = entry->words,
                                     .stack = call->stack};
    wake_site_rate_judge(runtime, &(struct wake_rated_site){call->cache, call->row, call->info},
                         &record);
    if (!wake_lane_append(thread, &record, ns))
        return false;
    wake_site_rates_review(runtime, *ns);
    return true;
}

__attribute__((noinline)) static void
print_entry(struct wake_runtime *runtime, struct wake_thread *thread,
            const struct wake_site_call *call, struct wake_entry entry, struct wake_buffer *payload)
{
    struct wake_site_names names;
    struct wake_site_info info;
    if (call->row)
        wake_row_info(call->row, &info);
    else
        info = *call->info;
    wake_site_complete(&info, &names);
    entry.site = &info;
    entry.pid = runtime->process->pid;
    entry.tid = thread->tid;
    wake_thread_settle_name(thread);
    entry.tags = wake_thread_tags(thread);
    wake_print(runtime, thread, &entry, call->flags, call->cache->id & WAKE_SITE_ID_MAX, payload);
}

/* Copies the call, with the flags that the rules give it. False if they turn it away. */
__attribute__((noinline)) static bool judge_captured_call(const struct wake_site_call *call,
                                                          const struct wake_buffer *payload,
                                                          struct wake_site_call *judged)
{
    const struct wake_asking_site site = {call->row ? wake_row_switch(call->row) : call->its_switch,
                                          call->row, call->info, call->place};
    *judged = *call;
    judged->flags =
        wake_gate_flags(&site, (const void *)payload->data, payload->length / sizeof(uint64_t));
    return judged->flags & WAKE_FLAGS_ON;
}

void wake_slow_path_payload(const struct wake_site_call *call, struct wake_buffer *payload)
{
    WAKE_KEEP_ERRNO;
    struct wake_site_call judged;
    if (call->flags & WAKE_FLAG_ASK && call->flags & WAKE_FLAG_PRINT) {
        if (!judge_captured_call(call, payload, &judged))
            return;
        call = &judged;
    }
    struct wake_runtime *runtime = wake_the_runtime;
    struct wake_thread *thread = wake_own_thread();
    struct wake_entry entry = {.payload = (const void *)payload->data,
                               .words = payload->length / sizeof(uint64_t)};
    bool recording = runtime->recording;
    bool recorded =
        recording && !payload->failed && record_payload(thread, call, &entry, &entry.ns);
    if (recording && !recorded)
        wake_note_drop(&runtime->image);
    if (!(call->flags & WAKE_FLAG_PRINT) || !thread || payload->failed)
        return;
    if (!recorded)
        entry.ns = wake_clock_now(&runtime->image).ns;
    print_entry(runtime, thread, call, entry, payload);
}

__attribute__((noinline)) static void capture_with_names(struct wake_buffer *payload,
                                                         struct wake_capture_request request,
                                                         const struct wake_site *site,
                                                         const struct wake_arguments *arguments)
{
    struct wake_named names[WAKE_NAME_SLOTS];
    const struct wake_thread *thread = wake_this_thread;
    request.names = names;
    for (size_t i = 0; i < WAKE_NAME_SLOTS; i++) {
        const struct wake_recent_name *recent = &thread->names[i];
        if (recent->site == site &&
            wake_recent_name(thread, site, recent->name.text) == &recent->name)
            names[request.name_count++] = recent->name;
    }
    wake_capture(payload, &request, arguments);
}

static void capture_by_format(struct wake_buffer *payload, const struct wake_site_call *call,
                              const char *format, const struct wake_arguments *arguments)
{
    struct wake_capture_request request = {
        .format = format, .traits = WAKE_OWN_TRAITS, .error = errno};
    if (call->row)
        request.letters = wake_row_letters(call->row);
    if (call->cache->id & WAKE_CACHE_NAMED)
        capture_with_names(payload, request, call->row, arguments);
    else
        wake_capture(payload, &request, arguments);
}

void wake_slow_path_call(const struct wake_site_call *call, const char *format,
                         const struct wake_arguments *arguments)
{
    WAKE_KEEP_ERRNO;
    uint64_t array[PAYLOAD_ARRAY_WORDS];
    WAKE_SCOPED_PAYLOAD payload = wake_payload_begin(WAKE_BUFFER_IN(array));
    if (arguments->list ||
        !wake_capture_by_ops(&payload, call->cache, call->row, arguments->words, arguments->count))
        capture_by_format(&payload, call, format, arguments);
    wake_slow_path_payload(call, &payload);
}
