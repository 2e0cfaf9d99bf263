/* Any text is refused with a word that lies within it, or gives rules that survive being stored. */
#include <stdlib.h>

#include "lib/rules/rules.h"

static const struct wake_site_info site = {.file = "src/port.c",
                                           .func = "up",
                                           .module = "net",
                                           .format = "port %d\n",
                                           .class_name = "LINK",
                                           .line = 40,
                                           .level = WAKE_LEVEL_DEBUG,
                                           .detail = 2,
                                           .class_bit = 3};

static void require(bool holds)
{
    if (!holds)
        abort();
}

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
    require(wake_rules_load(&kept, bytes.data, bytes.length));
    require(wake_rules_judge(&kept, &site, WAKE_FLAG_RECORD).flags ==
            wake_rules_judge(&batch, &site, WAKE_FLAG_RECORD).flags);
    return 0;
}
