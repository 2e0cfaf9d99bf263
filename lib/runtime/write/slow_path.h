/* The general way of a record: any format, any lane, any size, printed or not. */
#ifndef WAKE_RUNTIME_WRITE_SLOW_PATH_H
#define WAKE_RUNTIME_WRITE_SLOW_PATH_H

#include "lib/arch/arch.h"
#include "lib/runtime/state/thread.h"
#include "lib/runtime/write/site_cache.h"

/* One call of a site that is on. */
struct wake_site_call {
    struct wake_site_cache *cache; /* bound */
    unsigned flags;
    uintptr_t stack;             /* of the exported function that was called */
    const struct wake_site *row; /* NULL for wake_vlog, which has the rest instead */
    const struct wake_site_info *info;
    _Atomic uint8_t *its_switch;
    struct wake_place place;
};

/*
 * A payload that outgrows its array leaves its pages to the thread, so that only the first long
 * record makes system calls. A signal handler finds them taken, and maps its own.
 */
struct wake_buffer wake_payload_begin(struct wake_buffer array);
void wake_payload_end(struct wake_buffer *payload);
#define WAKE_SCOPED_PAYLOAD __attribute__((cleanup(wake_payload_end))) struct wake_buffer

/* Both keep errno. */
void wake_slow_path_payload(const struct wake_site_call *call, struct wake_buffer *payload);
void wake_slow_path_call(const struct wake_site_call *call, const char *format,
                         const struct wake_arguments *arguments);

#endif
