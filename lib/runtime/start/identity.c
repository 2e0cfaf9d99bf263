#include "lib/runtime/start/identity.h"

#include <string.h>

#include "lib/base/hash.h"
#include "lib/format/clock.h"
#include "lib/format/site.h"
#include "lib/os/clock.h"
#include "lib/os/process.h"
#include "lib/runtime/state/thread.h"

/* Two programs with one pid, in different namespaces, differ in this. */
static uint64_t random_id(const struct wake_identity *identity)
{
    uint64_t id = 0;
    if (wake_random_word(&id))
        return id;
    return wake_hash_word(wake_hash_word(identity->start_ns, identity->pid_namespace),
                          (uintptr_t)identity);
}

void wake_identity_write(struct wake_runtime *runtime, struct wake_image *image,
                         const struct wake_loaded_objects *loaded)
{
    struct wake_identity *identity = &image->header->identity;
    wake_process_identify(runtime);
    identity->geometry = image->geometry;
    identity->counter_kind = image->counter_kind;
    identity->start_ns = wake_clock_now(image).ns;
    identity->pid = runtime->process->pid;
    identity->parent_pid = wake_parent_pid();
    identity->pid_namespace = runtime->process->pid_namespace;
    wake_boot_id(wake_extra(image)->boot_id);
    identity->id = random_id(identity);
    wake_extra(image)->run_id = identity->id;
    if (loaded->build_id && loaded->build_id_length <= sizeof identity->build_id) {
        identity->build_id_length = loaded->build_id_length;
        memcpy(identity->build_id, loaded->build_id, loaded->build_id_length);
    }
    wake_host_name(identity->host, sizeof identity->host);
    wake_executable_path(identity->executable, sizeof identity->executable);
    const char *name = wake_program_name();
    if (!*name)
        name = wake_base_name(identity->executable);
    memcpy(identity->name, name, strnlen(name, sizeof identity->name - 1));
    image->header->active_ns = identity->start_ns;
    wake_identity_seal(identity);
}

void wake_identity_inherit(struct wake_runtime *runtime, struct wake_image *image)
{
    const struct wake_identity *parent = &runtime->image.header->identity;
    struct wake_identity *identity = &image->header->identity;
    *identity = *parent;
    identity->geometry = image->geometry;
    identity->counter_kind = image->counter_kind;
    identity->name[sizeof identity->name - 1] = '\0';
    identity->start_ns = wake_clock_now(image).ns;
    image->header->active_ns = identity->start_ns;
    identity->parent_pid = parent->pid;
    identity->pid = runtime->process->pid;
    identity->pid_namespace = runtime->process->pid_namespace;
    identity->id = wake_hash_word(wake_hash_word(parent->id, wake_monotonic_ns()),
                                  (uint64_t)identity->pid_namespace << 32 | identity->pid);
    memcpy(wake_extra(image)->boot_id, wake_extra(&runtime->image)->boot_id, WAKE_BOOT_ID_SIZE);
    wake_extra(image)->run_id = wake_extra(&runtime->image)->run_id;
    wake_extra(image)->parent_trace = parent->id;
    wake_identity_seal(identity);
}
