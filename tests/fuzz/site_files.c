/* Saved control files and binaries: whatever opens must list each site as one harmless line. */

#include "tests/fuzz/support.h"
#include "tool/model/control_line.h"
#include "tool/model/target.h"

extern const struct target_kind binary_kind, pe_kind, control_file_kind;

static void list(const struct target_kind *kind, const uint8_t *data, size_t size)
{
    struct target *target = NULL;
    struct site_list sites;
    if (!kind->recognise(data, size < 4096 ? size : 4096))
        return;
    int fd = file_of(data, size);
    if (kind->open("input", fd, &target) != STATUS_DONE)
        return;
    kind->sites(target, &sites);
    for (size_t i = 0; i < sites.count; i++) {
        WAKE_SCOPED_BUFFER line = {0};
        control_line_write(&line, &sites.sites[i]->info, sites.sites[i]->flags);
        require(strcspn(wake_buffer_text(&line), "\n\r\033") == line.length - 1);
    }
    kind->close(target);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    list(&binary_kind, data, size);
    list(&pe_kind, data, size);
    list(&control_file_kind, data, size);
    return 0;
}
