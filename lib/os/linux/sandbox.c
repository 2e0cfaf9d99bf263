#include "lib/os/sandbox.h"

#include <stdatomic.h>
#include <sys/auxv.h>

#include "lib/os/linux/dynamic_names.h"
#include "lib/os/linux/filter_code.h"
#include "lib/os/linux/imported_call.h"

enum {
    /* Many programs import syscall, so only small ones are searched on that ground. */
    FILTER_SEARCH_SMALL = 2 << 20,
    LIBSECCOMP_VARIABLES_MAX = 256, /* bytes; it has 32 */
};

/* The loader's lock guards the writes. */
static struct {
    size_t objects_seen;
    unsigned long long unloads;
    bool is_past_loader, libseccomp_stays;
    const uint8_t *libseccomp_variables;
    _Atomic size_t libseccomp_size;
    struct wake_imported_call installs, loads;
    atomic_bool has_filter, is_declared, is_strict, may_drop, may_change_namespace;
    atomic_bool may_drop_capabilities, may_allow_fork;
} sandbox_study;

static enum wake_filter filter_of_object(const struct dl_phdr_info *object, size_t most)
{
    enum wake_filter found = WAKE_FILTER_NONE;
    for (size_t i = 0; i < object->dlpi_phnum && !found; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_R && segment->p_filesz <= most)
            found = wake_filter_find((const uint8_t *)(object->dlpi_addr + segment->p_vaddr),
                                     segment->p_filesz);
    }
    return found;
}

static bool names_include_any(struct wake_dynamic_names names, const char *const *list)
{
    while (*list && !wake_dynamic_names_include(names, *list))
        list++;
    return *list != NULL;
}

static void study_filters(const struct dl_phdr_info *object, struct wake_dynamic_names names,
                          bool is_program)
{
    bool imports_prctl = wake_dynamic_names_include(names, "prctl");
    bool is_opaque = is_program && (!wake_object_has_loader(object) ||
                                    wake_dynamic_names_include(names, "syscall"));
    if (wake_dynamic_names_include(names, "seccomp_load")) {
        sandbox_study.has_filter = sandbox_study.may_allow_fork = true;
        wake_imported_call_add(&sandbox_study.loads, is_program ? object : NULL, "seccomp_load");
        /* What dlopen brings is listed after the loader, and may go again. */
        sandbox_study.libseccomp_stays |=
            !sandbox_study.is_past_loader && wake_dynamic_names_include(names, "libseccomp.so.2");
    }
    if (!imports_prctl && !is_opaque)
        return;
    enum wake_filter filter =
        filter_of_object(object, imports_prctl ? SIZE_MAX : FILTER_SEARCH_SMALL);
    if (filter) {
        sandbox_study.has_filter = true;
        sandbox_study.may_allow_fork |= filter == WAKE_FILTER_MAY_ALLOW_FORK;
        wake_imported_call_add(&sandbox_study.installs, is_program ? object : NULL, "prctl");
    }
}

/*
 * From version 2.5 on, which brought this name, seccomp_init sets a variable that starts as zero.
 */
static void study_libseccomp(const struct dl_phdr_info *object)
{
    if (!sandbox_study.libseccomp_stays || sandbox_study.libseccomp_size ||
        !wake_dynamic_names_include(wake_dynamic_names_of(object), "seccomp_notify_fd"))
        return;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        size_t zeros = segment->p_memsz - segment->p_filesz;
        /* Some linkers pad an earlier segment with zeros too, so the last one counts. */
        if (segment->p_type == PT_LOAD && zeros) {
            sandbox_study.libseccomp_variables =
                (const uint8_t *)(object->dlpi_addr + segment->p_vaddr + segment->p_filesz);
            sandbox_study.libseccomp_size = zeros <= LIBSECCOMP_VARIABLES_MAX ? zeros : 0;
        }
    }
}

static bool libseccomp_is_unused(void)
{
    size_t size = sandbox_study.libseccomp_size;
    for (size_t i = 0; i < size; i++)
        if (__atomic_load_n(sandbox_study.libseccomp_variables + i, __ATOMIC_RELAXED))
            return false;
    return size > 0;
}

/* libc and libstdc++ enter no sandbox by themselves. Their names would take long to search. */
static void study_object(const struct dl_phdr_info *object, bool is_program)
{
    const char *path = wake_object_path(object);
    uintptr_t loader = getauxval(AT_BASE);
    sandbox_study.is_past_loader |= !loader || object->dlpi_addr == loader;
    if (strstr(path, "/libseccomp.so"))
        study_libseccomp(object);
    else if (!wake_object_is_libc(object) && !strstr(path, "/libstdc++.so"))
        study_filters(object, wake_dynamic_names_of(object), is_program);
}

static int study_new_object(struct dl_phdr_info *object, size_t size, void *context)
{
    static const char *const capability_calls[] = {"capset", "cap_set_proc", "capng_apply",
                                                   "syscall", NULL};
    size_t *passed = context;
    (void)size;
    /* The program is never unloaded. */
    if (object->dlpi_subs != sandbox_study.unloads && sandbox_study.objects_seen)
        sandbox_study.objects_seen = 1;
    sandbox_study.unloads = object->dlpi_subs;
    if (++*passed <= sandbox_study.objects_seen)
        return 0;
    sandbox_study.objects_seen = *passed;
    if (*passed == 1)
        sandbox_study.may_drop_capabilities =
            names_include_any(wake_dynamic_names_of(object), capability_calls);
    if (!sandbox_study.is_declared)
        study_object(object, *passed == 1);
    return 0;
}

static int study_abilities(struct dl_phdr_info *object, size_t size, void *context)
{
    static const char *const drops[] = {"setuid",    "seteuid", "setreuid",     "setresuid",
                                        "setgid",    "setegid", "setregid",     "setresgid",
                                        "setgroups", "capset",  "cap_set_proc", NULL};
    static const char *const moves[] = {"unshare", "setns", NULL};
    static const char *const anything[] = {"syscall", "dlopen", NULL};
    struct wake_dynamic_names names = wake_dynamic_names_of(object);
    bool is_program = ++*(size_t *)context == 1;
    bool is_static = is_program && !wake_object_has_loader(object);
    (void)size;
    if (wake_object_is_libc(object) || strstr(wake_object_path(object), "/libwakelog.so"))
        return 0;
    if (is_static || names_include_any(names, drops) ||
        (is_program && names_include_any(names, anything)))
        sandbox_study.may_drop = true;
    if (is_static || names_include_any(names, moves))
        sandbox_study.may_change_namespace = true;
    return 0;
}

void wake_sandbox_study(void)
{
    dl_iterate_phdr(study_new_object, &(size_t){0});
    if (wake_sandbox_is_expected())
        dl_iterate_phdr(study_abilities, &(size_t){0});
}

void wake_sandbox_declare(bool is_strict)
{
    sandbox_study.is_strict = is_strict;
    sandbox_study.is_declared = true;
}

bool wake_may_be_in_sandbox(void)
{
    if (sandbox_study.is_declared)
        return sandbox_study.is_strict;
    return sandbox_study.has_filter &&
           (wake_imported_call_may_have_run(&sandbox_study.installs) ||
            (wake_imported_call_may_have_run(&sandbox_study.loads) && !libseccomp_is_unused()));
}

bool wake_may_fork_in_sandbox(void)
{
    return wake_may_be_in_sandbox() && (sandbox_study.is_declared || sandbox_study.may_allow_fork);
}

bool wake_sandbox_is_expected(void)
{
    return sandbox_study.is_declared ? sandbox_study.is_strict : sandbox_study.has_filter;
}

bool wake_program_may_drop_capabilities(void)
{
    return sandbox_study.may_drop_capabilities;
}

bool wake_program_may_drop_privileges(void)
{
    return sandbox_study.may_drop;
}

bool wake_program_may_change_namespace(void)
{
    return sandbox_study.may_change_namespace;
}
