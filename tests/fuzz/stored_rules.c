/* The rules in a trace may be any bytes. What loads must be safe to use and to store again. */

#include "lib/rules/rules.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{

    WAKE_SCOPED_RULES rules = {0};
    WAKE_SCOPED_RULES kept = {0};
    WAKE_SCOPED_BUFFER bytes = {0};
    if (wake_rules_load(&rules, data, size) < 0)
        return 0;
    wake_rules_judge(&rules, &sample_site, 0);
    wake_rules_remember(&kept, &rules);
    wake_rules_expire(&kept, 1000);
    wake_rules_save(&kept, &bytes);
    wake_rules_clear(&rules);
    require(bytes.length <= size + sizeof(uint64_t));
    require(wake_rules_load(&rules, bytes.data, bytes.length) == 0);
    return 0;
}
