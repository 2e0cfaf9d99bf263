/* Writes events to standard output in one of the styles of `show`. */
#ifndef WAKE_TOOL_COMMANDS_SHOW_PRINTER_H
#define WAKE_TOOL_COMMANDS_SHOW_PRINTER_H

#include "lib/printf/line_format.h"
#include "tool/commands/show/losses.h"
#include "tool/commands/show/tree.h"
#include "tool/commands/show/writer.h"
#include "tool/export/json.h"
#include "tool/model/target.h"

enum style { STYLE_LINES, STYLE_TREE, STYLE_JSON, STYLE_BARE, STYLE_FORMAT };

/* Set `style` and the three switches, and leave the rest zero. */
struct printer {
    enum style style;
    bool colour, on_terminal, in_local_time;
    struct wake_line_format format;
    uint64_t offset_second; /* for which `utc_offset` was asked, plus 1 */
    int32_t utc_offset;
    struct writer writer;
    uint64_t missing; /* records that notices said were lost or held back */
    struct wake_buffer pending;
    struct wake_stamp stamp;
    struct tree tree;
    struct losses losses;
    struct json_sites json_sites;
};

/* For STYLE_FORMAT. It may turn out to be another style. */
enum status printer_set_format(struct printer *printer, const char *text);
/* An event that does not render is reported as damage of `source`. */
void printer_add(struct printer *printer, const struct event *event, struct target *source);
/* Also detects a reader that has left, even if there is nothing to write. */
void printer_flush(struct printer *printer);
/* Flushes and frees it, and reports a failed write unless that was to a closed pipe. */
enum status printer_finish(struct printer *printer);

#endif
