#include "lib/runtime/start/tell_recorder.h"

#include "lib/format/recorder.h"
#include "lib/os/announce.h"

void wake_tell_recorder(struct wake_image *image, const struct wake_new_file *file,
                        const char *path)
{
    struct wake_recorder_link *link = &image->header->recorder;
    const struct wake_header_extra *extra = wake_extra(image);
    struct wake_announce_folder folder = {path, extra->announce_name};
    if (!folder.name && !(path && *path))
        return;
    uint64_t mark = folder.name ? extra->announce_mark : WAKE_RECORDER_ATTACHED;
    link->attached = mark;
    enum wake_announced result = wake_announce_trace(file, folder, mark == WAKE_RECORDER_ATTACHED);
    if (result == WAKE_ANNOUNCED)
        return;
    link->attached = result == WAKE_ANNOUNCED_IN_ABSENCE ? WAKE_RECORDER_AWAY : 0;
    /* A recorder that comes meanwhile raises `progress` before it stores its mark. */
    if (link->progress)
        link->attached = mark;
}

void wake_tell_recorder_of_failure(const char *path)
{
    wake_announce_failure(NULL, (struct wake_announce_folder){path, 0});
}
