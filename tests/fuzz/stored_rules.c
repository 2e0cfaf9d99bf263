/* The rules in a trace may be any bytes. What loads must be safe to use and to store again. */
#include <stdlib.h>

#include "lib/rules/rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct wake_site_info site = {
        "src/port.c", "up", "net", "port %d\n", "LINK", 40, WAKE_LEVEL_DEBUG, 2, 3, 0, 0};
    WAKE_SCOPED_RULES rules = {0};
    WAKE_SCOPED_RULES kept = {0};
    WAKE_SCOPED_BUFFER bytes = {0};
    if (!wake_rules_load(&rules, data, size))
        return 0;
    wake_rules_judge(&rules, &site, 0);
    wake_rules_remember(&kept, &rules);
    wake_rules_expire(&kept, 1000);
    wake_rules_save(&kept, &bytes);
    if (bytes.length > size + sizeof(uint64_t) ||
        !wake_rules_load(&rules, bytes.data, bytes.length))
        abort();
    return 0;
}
