/* The entry points for long lists of arguments, formatters and dumps. */
#include "lib/format/record.h"
#include "lib/runtime/write/copy_ops.h"
#include "lib/runtime/write/handle.h"

void wake_emit_list(wake_handle_ handle, const char *format, ...)
{
    struct wake_site_call call;
    va_list list;
    va_start(list, format);
    if (!wake_record_list(wake_cache_of(handle), handle, list) &&
        wake_begin_call(&call, handle, wake_stack_pointer()))
        wake_slow_path_call(&call, wake_relative(&call.row->format),
                            &(struct wake_arguments){.list = &list});
    va_end(list);
}

/* Keeps one byte more than a record holds, so that a longer text is marked as cut. */
static void run_formatter(struct wake_buffer *text, wake_formatter_fn *formatter,
                          const char *format, va_list list)
{
    const int error = errno;
    for (size_t room = text->capacity - 1; wake_buffer_reserve(text, room);) {
        va_list copy;
        va_copy(copy, list);
        errno = error;
        int needed = formatter(text->data, room, format, copy);
        va_end(copy);
        if (needed < 0)
            break;
        if ((size_t)needed < room || room > WAKE_STRINGS_MAX + 1) {
            text->length = (size_t)needed < room ? (size_t)needed : room - 1;
            return;
        }
        room = needed > WAKE_STRINGS_MAX ? WAKE_STRINGS_MAX + 2 : (size_t)needed + 1;
    }
    wake_buffer_add_text(text, format);
}

void wake_emit_with(wake_handle_ handle, wake_formatter_fn *formatter, const char *format, ...)
{
    WAKE_KEEP_ERRNO;
    char text_array[512];
    uint64_t array[72];
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(text_array);
    va_list list;
    va_start(list, format);
    run_formatter(&text, formatter, format, list);
    va_end(list);

    WAKE_SCOPED_PAYLOAD payload = wake_payload_begin(WAKE_BUFFER_IN(array));
    struct wake_site_call call;
    if (!wake_begin_call(&call, handle, wake_stack_pointer()))
        return;
    wake_capture_text(&payload, text.data, text.length);
    wake_buffer_free(&text); /* a sink may not return */
    wake_slow_path_payload(&call, &payload);
}

void wake_emit_bytes(wake_handle_ handle, const void *bytes, size_t length)
{
    WAKE_KEEP_ERRNO;
    uint64_t array[64];
    WAKE_SCOPED_PAYLOAD payload = wake_payload_begin(WAKE_BUFFER_IN(array));
    struct wake_site_call call;
    if (!wake_begin_call(&call, handle, wake_stack_pointer()))
        return;
    wake_capture_bytes(&payload, bytes, length);
    wake_slow_path_payload(&call, &payload);
}
