/* This process and its threads, and whether others live. */
#ifndef WAKE_OS_PROCESS_H
#define WAKE_OS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

uint32_t wake_own_pid(void);
uint32_t wake_own_tid(void);
uint32_t wake_own_user(void);
/* Each is 0 if it is unknown, or lies outside this pid namespace. */
uint32_t wake_parent_pid(void);
uint32_t wake_own_session(void);
bool wake_own_pid_namespace(uint32_t *number);

/* Whether it has more rights than whoever set its environment. */
bool wake_process_is_set_id(void);
/* Whether it has any rights to drop: a capability, as root has, or a second user or group. */
bool wake_process_is_privileged(void);

void wake_run_around_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* As in `ld.so ./app`. The system then takes the loader for the executable. */
bool wake_was_started_by_loader(void);
/* Without its folder. */
const char *wake_program_name(void);
/* Each fills `size` bytes that are zero, and keeps a terminator. It leaves them if it fails. */
void wake_executable_path(char *path, size_t size);
void wake_host_name(char *name, size_t size);

/* As getenv, and in UTF-8 where the system has an encoding. */
const char *wake_environment(const char *name);

/* False if it would have to wait. */
bool wake_random_word(uint64_t *word);

/* False while the loader runs, before the environment can be read. */
bool wake_libc_has_started(void);

#endif
