#include "tool/base/duration.h"

#include "lib/printf/number.h"

void duration_add(struct wake_buffer *out, uint64_t ns)
{
    static const char *const units[] = {" ns", " us", " ms", " s"};
    size_t unit = 0;
    uint64_t scale = 1;
    for (; unit < 3 && ns / scale >= 1000; unit++)
        scale *= 1000;
    wake_add_decimal(out, ns / scale);
    if (unit) {
        wake_buffer_add_char(out, '.');
        wake_add_integer(out, ns % scale / (scale / 1000), 'u',
                         &(struct wake_format_spec){.precision = 3});
    }
    wake_buffer_add_text(out, units[unit]);
}
