#include "lib/os/sandbox.h"

#include <stdatomic.h>

#include "lib/os/linux/dynamic_names.h"
#include "lib/os/linux/imported_call.h"

/* A sanitizer would object to the gaps between the program's variables. */
#define FILTER_READS_ALL __attribute__((no_sanitize("address", "thread")))

enum {
    /* Many programs import syscall, so only small ones are searched on that ground. */
    FILTER_SEARCH_SMALL = 2 << 20,
    FILTER_X86_STORE = 0xc7,
    FILTER_BPF_RETURN = 6,
};

/* The loader's lock guards the writes. */
static struct {
    size_t objects_seen;
    unsigned long long unloads;
    struct wake_imported_call installs, redirects;
    atomic_bool has_filter, is_declared, is_strict, may_drop, may_change_namespace;
    atomic_bool may_drop_capabilities;
} sandbox_study;

/*
 * Every filter that allows anything returns SECCOMP_RET_ALLOW, 0x7fff0000. `top` is the last byte
 * of such a number. It counts in a whole instruction of BPF, or where x86 code stores it into one.
 */
FILTER_READS_ALL static bool filter_returns_allow(const uint8_t *top)
{
    const uint8_t *number = top - 3;
    if (number[0] || number[1] || number[2] != 0xff)
        return false;
    if (number[-4] == FILTER_BPF_RETURN && !number[-3] && !number[-2] && !number[-1])
        return true;
    return number[-3] == FILTER_X86_STORE || number[-4] == FILTER_X86_STORE ||
           number[-6] == FILTER_X86_STORE || number[-7] == FILTER_X86_STORE;
}

FILTER_READS_ALL static bool filter_lies_in(const uint8_t *start, size_t size)
{
    enum { LOOK_BACK = 10, BLOCK = 64 };
    for (size_t block = LOOK_BACK; block < size; block += BLOCK) {
        /* The compiler makes a few vector instructions of this. */
        uint8_t may_hold = size - block < BLOCK;
        if (!may_hold)
            for (size_t i = 0; i < BLOCK; i++)
                may_hold |= (start[block + i] == 0x7f) & (start[block + i - 1] == 0xff);
        for (size_t at = block; may_hold && at < block + BLOCK && at < size; at++)
            if (start[at] == 0x7f && filter_returns_allow(start + at))
                return true;
    }
    return false;
}

static bool object_holds_filter(const struct dl_phdr_info *object, size_t most)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_R && segment->p_filesz <= most &&
            filter_lies_in((const uint8_t *)(object->dlpi_addr + segment->p_vaddr),
                           segment->p_filesz))
            return true;
    }
    return false;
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
        sandbox_study.has_filter = true;
        wake_imported_call_add(&sandbox_study.installs, is_program ? object : NULL, "seccomp_load");
    }
    if ((imports_prctl || is_opaque) &&
        object_holds_filter(object, imports_prctl ? SIZE_MAX : FILTER_SEARCH_SMALL)) {
        sandbox_study.has_filter = true;
        wake_imported_call_add(&sandbox_study.installs, is_program ? object : NULL, "prctl");
    }
}

/* These enter no sandbox by themselves. The names of libstdc++ would take long to search. */
static bool object_only_serves_callers(const struct dl_phdr_info *object)
{
    const char *path = wake_object_path(object);
    return wake_object_is_libc(object) || strstr(path, "/libseccomp.so") ||
           strstr(path, "/libstdc++.so");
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
    if (!sandbox_study.is_declared && !object_only_serves_callers(object))
        study_filters(object, wake_dynamic_names_of(object), *passed == 1);
    return 0;
}

static void study_redirections(const struct dl_phdr_info *program, struct wake_dynamic_names names)
{
    static const char *const calls[] = {"dup2", "freopen", "freopen64"};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (wake_dynamic_names_include(names, calls[i]))
            wake_imported_call_add(&sandbox_study.redirects, program, calls[i]);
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
    if (is_program)
        study_redirections(object, names);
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

enum wake_evidence wake_sandbox_evidence(void)
{
    if (sandbox_study.is_declared)
        return sandbox_study.is_strict ? WAKE_LIKELY : WAKE_RULED_OUT;
    return wake_imported_call_evidence(&sandbox_study.installs);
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

bool wake_program_may_have_redirected(void)
{
    return wake_imported_call_evidence(&sandbox_study.redirects) != WAKE_RULED_OUT;
}
