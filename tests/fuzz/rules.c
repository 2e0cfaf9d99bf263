/* Any text is refused with a word that lies within it, or gives rules that survive being stored. */
#include <stdlib.h>

#include "lib/rules/rules.h"
#include "tests/fuzz/support.h"

static void check_error(const struct wake_rule_error *error, size_t size)
{
    require(error->offset <= size && error->length <= size - error->offset && *error->message);
    for (const char *c = error->message; *c; c++)
        require(*c >= ' ' && *c <= '~');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    WAKE_SCOPED_RULES batch = {0};
    WAKE_SCOPED_RULES kept = {0};
    WAKE_SCOPED_BUFFER bytes = {0};
    struct wake_rule_error error;
    if (wake_rules_parse_selector(&kept, (const char *)data, size, &error) < 0)
        check_error(&error, size);
    wake_rules_free(&kept);
    if (wake_rules_parse(&batch, (const char *)data, size, WAKE_ORIGIN_PROGRAM, &error) < 0) {
        check_error(&error, size);
        require(wake_rules_count(&batch) == 0);
        return 0;
    }
    require(wake_rules_remember(&kept, &batch) == 0);
    wake_rules_save(&kept, &bytes);
    wake_rules_clear(&kept);
    require(wake_rules_load(&kept, bytes.data, bytes.length) == 0);
    require(wake_rules_judge(&kept, &sample_site, WAKE_FLAG_RECORD).flags ==
            wake_rules_judge(&batch, &sample_site, WAKE_FLAG_RECORD).flags);
    return 0;
}
