/* For a command that was given no target, and so reads the newest trace. */
#ifndef WAKE_TOOL_TARGETS_IGNORED_INPUT_H
#define WAKE_TOOL_TARGETS_IGNORED_INPUT_H

/* Takes nothing from standard input, which may belong to a script around the command. */
void say_if_input_is_ignored(void);

#endif
