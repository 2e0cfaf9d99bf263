/* The rules in a trace may be any bytes. What loads must be safe to use and to store again. */
#include <stdlib.h>

#include "lib/rules/rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct wake_site_info site = {.file = "src/port.c",
                                               .func = "up",
                                               .module = "net",
                                               .format = "port %d\n",
                                               .class_name = "LINK",
                                               .line = 40,
                                               .level = WAKE_LEVEL_DEBUG,
                                               .detail = 2,
                                               .class_bit = 3};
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
