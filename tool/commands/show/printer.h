/* Writes events to standard output in one of the styles of `show`. */
#ifndef WAKE_TOOL_COMMANDS_SHOW_PRINTER_H
#define WAKE_TOOL_COMMANDS_SHOW_PRINTER_H

#include "tool/commands/show/tree.h"
#include "tool/commands/show/writer.h"
#include "tool/export/json.h"
#include "tool/model/target.h"

enum style { STYLE_LINES, STYLE_TREE, STYLE_JSON, STYLE_BARE };

/* Set `style` and `colour`, and leave the rest zero. */
struct printer {
    enum style style;
    bool colour;
    struct writer writer;
    uint64_t missing; /* records that notices said were lost or held back */
    struct wake_buffer pending;
    struct wake_stamp stamp;
    struct tree tree;
    struct json_sites json_sites;
};

/* An event that does not render is reported as damage of `source`. */
void printer_add(struct printer *printer, const struct event *event, struct target *source);
/* Also detects a reader that has left, even if there is nothing to write. */
void printer_flush(struct printer *printer);
/* Flushes and frees it, and reports a failed write unless that was to a closed pipe. */
enum status printer_finish(struct printer *printer);

#endif
