/* Lines indented by each thread's calls, as its enter and exit markers tell them. */
#ifndef WAKE_TOOL_COMMANDS_SHOW_TREE_H
#define WAKE_TOOL_COMMANDS_SHOW_TREE_H

#include "tool/model/calls.h"

/* All zero knows of no calls. */
struct tree {
    struct open_calls calls;
    size_t place_column; /* the width of the widest level, module, file and line so far */
};

/* As event_add_line, for a record. Notices go straight to `calls`. */
bool tree_add_line(struct tree *tree, struct wake_buffer *out, const struct event *event,
                   struct wake_stamp *stamp);
void tree_free(struct tree *tree);

#endif
