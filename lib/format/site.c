#include "lib/format/site.h"

#include "lib/base/hash.h"

const char *wake_level_name(unsigned level)
{
    static const char names[][8] = {"unknown", "error", "warn", "info", "debug", "trace"};
    return names[level <= WAKE_LEVEL_TRACE ? level : 0];
}

unsigned wake_default_flags(const struct wake_site_info *site)
{
    bool costly = site->kind == WAKE_KIND_GUARD_ || site->kind == WAKE_KIND_HEX_;
    if (site->kind == WAKE_KIND_REMOVED_ || site->traits & WAKE_TRAIT_KERNEL)
        return 0;
    if (site->level <= WAKE_LEVEL_WARN)
        return WAKE_FLAGS_ON;
    return site->level <= (costly ? WAKE_LEVEL_INFO : WAKE_LEVEL_DEBUG) ? WAKE_FLAG_RECORD : 0;
}

const char *wake_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *wake_module_of_file(const char *file, char module[WAKE_MODULE_MAX])
{
    const char *name = wake_base_name(file);
    const char *suffix = strrchr(name, '.');
    size_t length = suffix && suffix != name ? (size_t)(suffix - name) : strlen(name);
    if (length >= WAKE_MODULE_MAX)
        length = WAKE_MODULE_MAX - 1;
    memcpy(module, name, length);
    module[length] = '\0';
    return module;
}

void wake_site_complete(struct wake_site_info *site, struct wake_site_names *names)
{
    if (!*site->module)
        site->module = wake_module_of_file(site->file, names->module);
    if (site->full_func)
        site->full_func = wake_full_func_of(site->full_func, site->func, names->full_func);
}

static bool same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool wake_site_equal(const struct wake_site_info *a, const struct wake_site_info *b)
{
    return a->line == b->line && a->level == b->level && a->detail == b->detail &&
           a->kind == b->kind && a->class_bit == b->class_bit && a->traits == b->traits &&
           same_text(a->format, b->format) && same_text(a->file, b->file) &&
           same_text(a->func, b->func) && same_text(a->module, b->module) &&
           same_text(a->class_name, b->class_name) && same_text(a->full_func, b->full_func) &&
           same_text(a->letters, b->letters);
}

uint64_t wake_site_hash(const struct wake_site_info *site)
{
    uint64_t hash = (uint64_t)site->line << 16 | (uint64_t)site->level << 8 | site->detail;
    hash = wake_hash_text(wake_hash_text(hash, site->format), site->func);
    return wake_hash_text(hash, site->module);
}
