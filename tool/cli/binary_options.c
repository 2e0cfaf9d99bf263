#include "tool/cli/binary_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum status binary_options_parse(struct binary_search *search, const struct arguments *arguments)
{
    const char *servers = getenv("DEBUGINFOD_URLS");
    *search = (struct binary_search){option_value(arguments, "binary"),
                                     option_given(arguments, "debuginfod")};
    if (search->elsewhere && access(search->elsewhere, R_OK) != 0)
        return report(STATUS_REFUSED, "%s: %s", search->elsewhere, strerror(errno));
    if (search->debuginfod && (!servers || !*servers))
        return report(STATUS_REFUSED, "--debuginfod needs a server: set DEBUGINFOD_URLS");
    return STATUS_DONE;
}
