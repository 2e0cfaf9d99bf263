/* A saved copy of /dev/kmsg, from its bytes to rendered lines; and the tags of listed formats. */
#include <stdlib.h>

#include "lib/format/kernel_tag.h"
#include "tests/fuzz/support.h"
#include "tool/model/target.h"

extern const struct target_kind kmsg_kind;

static void read_as_log(const uint8_t *data, size_t size)
{
    struct target *target = NULL;
    require(kmsg_kind.open("input", file_of(data, size), &target) == STATUS_DONE);
    require(kmsg_kind.start(target, &(struct reading){0}) == STATUS_DONE);

    WAKE_SCOPED_BUFFER line = {0};
    for (struct event event; kmsg_kind.next(target, &event) == NEXT_EVENT; line.length = 0)
        require(!event_is_record(&event) || wake_render_line(&line, &event.entry, 0));
    kmsg_kind.close(target);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (kmsg_kind.recognise(data, size))
        read_as_log(data, size);

    char *format = must_allocate(size + 1, 1);
    memcpy(format, data, size);
    wake_kernel_tag_decode(format, &(struct wake_site_info){0});
    free(format);
    return 0;
}
