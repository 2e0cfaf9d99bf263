/* Words and paths as the system's users type them. */
#ifndef WAKE_TOOL_SYSTEM_SHELL_H
#define WAKE_TOOL_SYSTEM_SHELL_H

#include "lib/base/buffer.h"

/* Quoted if it needs to be. */
void add_shell_word(struct wake_buffer *out, const char *text);
/* Takes "NAME=VALUE". It holds for the program that is added next. */
void add_shell_setting(struct wake_buffer *out, const char *setting);
/* What runs that file. NULL leaves a place for the user to fill. */
void add_shell_program(struct wake_buffer *out, const char *executable);

/* Whether it names a folder on the way to its file. */
bool word_is_path(const char *word);
/* Appends it with slashes between its parts, as lib/ has paths. */
void add_typed_path(struct wake_buffer *out, const char *path);

#endif
