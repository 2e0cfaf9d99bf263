/* What the environment asks for. A set-id program reads none of it. */
#ifndef WAKE_RUNTIME_START_SETTINGS_H
#define WAKE_RUNTIME_START_SETTINGS_H

#include "lib/rules/rules.h"
#include "lib/runtime/state/runtime.h"

#define WAKE_POOL_SIZE_MAX (UINT64_C(256) << 30)

/* NULL if the variable is unset or empty, or the program is set-id. */
const char *wake_setting(const char *name);

/* Each warns of a bad value, and goes on with the default. */
uint64_t wake_pool_size_setting(void);
uint64_t wake_folder_size_setting(void);
enum wake_counter_kind wake_counter_setting(void);
bool wake_crash_setting(void);
void wake_apply_sandbox_setting(void);
/* MTL_LOG, WAKELOG and WAKELOG_OUTPUT. Needs the lock and the image. */
void wake_apply_settings(struct wake_runtime *runtime);

/* Parses rules, or the file that `text` names after an @. 0 or a negative errno. */
int wake_parse_setting(struct wake_rules *rules, const char *text, enum wake_origin origin,
                       struct wake_rule_error *error);

/* Warns that `what`, then `path` in quotes, failed with this negative errno. */
void wake_warn_failure(const char *what, const char *path, int error);

#endif
