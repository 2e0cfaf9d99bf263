/* wake_vlog: sites that are made at first use, from formats known only at run time. */
#include "lib/base/hash.h"
#include "lib/format/ending.h"
#include "lib/printf/line.h"
#include "lib/rules/apply_rules.h"
#include "lib/runtime/start/start.h"
#include "lib/runtime/state/arena.h"
#include "lib/runtime/state/lock.h"
#include "lib/runtime/state/public.h"
#include "lib/runtime/write/copy_ops.h"
#include "lib/runtime/write/gate.h"
#include "lib/runtime/write/lane.h"
#include "lib/runtime/write/slow_path.h"

enum {
    DYNAMIC_SITES_MAX = 8192,
    SHARED_SITES_MAX = 1024, /* beyond both, modules share one site too */
    DYNAMIC_BUCKETS = 4096,
    RECENT_SITE_BITS = 11,
    DYNAMIC_FORMAT_MAX = 4096,
};

struct dynamic_site {
    struct dynamic_site *next;
    uint64_t hash;
    struct wake_site_cache cache;
    struct wake_site_block block; /* all zero if the trace had no room */
    _Atomic uint8_t *its_switch, own_switch;
    uint8_t level;
    bool is_shared;
    const char *format; /* it follows the module */
    char module[];
};

struct wake_dynamic_sites {
    _Atomic uint32_t count;
    struct dynamic_site *_Atomic buckets[DYNAMIC_BUCKETS];
    /* By the addresses of the strings, which spares hashing them; a guess, to be checked. */
    struct dynamic_site *_Atomic recent[1 << RECENT_SITE_BITS];
};

struct dynamic_key {
    struct wake_site_info info;
    size_t module_size, format_size;
    uint64_t hash;
    bool is_shared;
};

static struct wake_site_info dynamic_info(int level, const char *module, const char *format,
                                          bool is_shared)
{
    return (struct wake_site_info){
        .file = "vlog",
        .func = is_shared ? "wake_vlog_other" : "wake_vlog",
        .module = module,
        .format = format,
        .class_name = "",
        .level = (uint8_t)level,
        .detail = 1,
        .traits = WAKE_OWN_TRAITS,
    };
}

static void make_key(struct dynamic_key *key, int level, const char *module, const char *format,
                     bool is_shared)
{
    key->info = dynamic_info(level, module, format, is_shared);
    key->module_size = strlen(module) + 1;
    key->format_size = strlen(format) + 1;
    key->hash = wake_hash_bytes(wake_hash_bytes((uint64_t)level, module, key->module_size), format,
                                key->format_size);
    key->is_shared = is_shared;
}

static bool is_site_for(const struct dynamic_site *site, int level, const char *module,
                        const char *format)
{
    return site->level == level && strcmp(site->format, format) == 0 &&
           strcmp(site->module, module) == 0;
}

static struct dynamic_site *find_dynamic_site(const struct wake_dynamic_sites *sites,
                                              const struct dynamic_key *key)
{
    struct dynamic_site *site = sites ? sites->buckets[key->hash % DYNAMIC_BUCKETS] : NULL;
    while (site && !(site->hash == key->hash && site->is_shared == key->is_shared &&
                     is_site_for(site, key->info.level, key->info.module, key->info.format)))
        site = site->next;
    return site;
}

static uint32_t describe_dynamic_site(const void *context, uint32_t row,
                                      struct wake_site_info *info)
{
    *info = *(const struct wake_site_info *)context;
    return row;
}

static void place_dynamic_site(struct wake_runtime *runtime, struct dynamic_site *site,
                               const struct wake_site_info *info)
{
    struct wake_site_source source = {"", WAKE_OWN_TRAITS, 1, 1, describe_dynamic_site, info};
    if (wake_sites_add(runtime, &source, false, &site->block)) {
        site->its_switch = site->block.switches;
    } else {
        site->own_switch = (uint8_t)wake_default_flags(info);
        site->its_switch = &site->own_switch;
    }
}

/* Not memcpy: a race detector would see that write, but not what orders it before the lookups. */
static void copy_unwatched(volatile char *to, const char *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = from[i];
}

__attribute__((noinline)) static struct dynamic_site *
add_dynamic_site(struct wake_runtime *runtime, const struct dynamic_key *key, uint32_t most)
{
    WAKE_KEEP_ERRNO;
    WAKE_SCOPED_LOCK lock = {0};
    if (!wake_lock(runtime, &lock))
        return NULL;
    if (!runtime->dynamic_sites)
        runtime->dynamic_sites = wake_allocate(runtime, sizeof(struct wake_dynamic_sites));
    struct wake_dynamic_sites *sites = runtime->dynamic_sites;
    struct dynamic_site *site = find_dynamic_site(sites, key);
    if (site || !sites || sites->count >= most ||
        !(site = wake_allocate(runtime, sizeof *site + key->module_size + key->format_size)))
        return site;
    site->hash = key->hash;
    site->level = key->info.level;
    site->is_shared = key->is_shared;
    copy_unwatched(site->module, key->info.module, key->module_size);
    copy_unwatched(site->module + key->module_size, key->info.format, key->format_size);
    site->format = site->module + key->module_size;
    place_dynamic_site(runtime, site, &key->info);

    site->next = sites->buckets[key->hash % DYNAMIC_BUCKETS];
    sites->buckets[key->hash % DYNAMIC_BUCKETS] = site;
    sites->count++;
    return site;
}

static struct dynamic_site *dynamic_site_for(struct wake_runtime *runtime,
                                             const struct dynamic_key *key, uint32_t most)
{
    const struct wake_dynamic_sites *sites = runtime->dynamic_sites;
    struct dynamic_site *site = find_dynamic_site(sites, key);
    if (site || (sites && sites->count >= most) ||
        key->format_size + key->module_size > DYNAMIC_FORMAT_MAX)
        return site;
    return add_dynamic_site(runtime, key, most);
}

/* A shared site has the format "%s", and is given the finished message. */
__attribute__((noinline)) static void record_as_text(const struct wake_site_call *call,
                                                     const char *format,
                                                     const struct wake_arguments *arguments)
{
    WAKE_KEEP_ERRNO;
    uint64_t payload_array[48];
    char text_array[256];
    WAKE_SCOPED_BUFFER payload = WAKE_BUFFER_IN(payload_array);
    WAKE_SCOPED_BUFFER text = WAKE_BUFFER_IN(text_array);
    struct wake_site_info info = *call->info;
    info.format = format;
    wake_capture(
        &payload,
        &(struct wake_capture_request){.format = format, .traits = WAKE_OWN_TRAITS, .error = errno},
        arguments);
    wake_render_message(&text, &(struct wake_entry){.site = &info,
                                                    .payload = (const void *)payload.data,
                                                    .words = payload.length / sizeof(uint64_t)});
    /* Rendering drops one final newline, and will do so again. */
    if (text.length && text.data[text.length - 1] == '\n')
        wake_buffer_add_char(&text, '\n');
    payload.length = 0;
    wake_capture_text(&payload, text.data, text.length);
    wake_slow_path_payload(call, &payload);
}

__attribute__((noinline)) static struct dynamic_site *
choose_dynamic_site(struct wake_runtime *runtime, int level, const char *module, const char *format)
{
    struct dynamic_key key;
    make_key(&key, level, module, format, false);
    struct dynamic_site *site = dynamic_site_for(runtime, &key, DYNAMIC_SITES_MAX);
    if (!site) {
        make_key(&key, level, module, "%s", true);
        site = dynamic_site_for(runtime, &key, DYNAMIC_SITES_MAX + SHARED_SITES_MAX);
    }
    if (!site) {
        make_key(&key, level, "vlog", "%s", true);
        site = dynamic_site_for(runtime, &key, UINT32_MAX);
    }
    return site;
}

static struct dynamic_site *recent_dynamic_site(struct wake_runtime *runtime, int level,
                                                const char *module, const char *format)
{
    struct wake_dynamic_sites *sites = runtime->dynamic_sites;
    uint64_t addresses = (uintptr_t)format + (uintptr_t)module * 8 + (uint64_t)level;
    size_t at = wake_hash_word(0, addresses) >> (64 - RECENT_SITE_BITS);
    struct dynamic_site *site = sites ? sites->recent[at] : NULL;
    if (site && is_site_for(site, level, module, format))
        return site;
    site = choose_dynamic_site(runtime, level, module, format);
    if (sites && site && !site->is_shared)
        atomic_store_explicit(&sites->recent[at], site, memory_order_release);
    return site;
}

static struct wake_place place_of(const struct dynamic_site *site)
{
    return (struct wake_place){site->block.block ? &site->block : NULL, 0};
}

__attribute__((noinline)) static bool dynamic_gate_opens(const struct dynamic_site *site)
{
    struct wake_site_info info =
        dynamic_info(site->level, site->module, site->format, site->is_shared);
    return wake_gate_opens(
        &(struct wake_asking_site){site->its_switch, NULL, &info, place_of(site)});
}

__attribute__((noinline)) static void dynamic_slow_path(struct dynamic_site *site, unsigned flags,
                                                        const char *format, va_list arguments)
{
    struct wake_site_info info =
        dynamic_info(site->level, site->module, site->format, site->is_shared);
    struct wake_site_call call = {
        &site->cache, flags, wake_stack_pointer(), NULL, &info, site->its_switch, place_of(site)};
    if (!(site->cache.id & WAKE_CACHE_BOUND))
        wake_site_cache_bind(&site->cache, &info, place_of(site));
    va_list copy;
    va_copy(copy, arguments);
    (site->is_shared ? record_as_text
                     : wake_slow_path_call)(&call, format, &(struct wake_arguments){.list = &copy});
    va_end(copy);
}

void wake_vlog(int level, const char *module, const char *format, va_list arguments)
{
    struct wake_runtime *runtime = wake_the_runtime;
    if (WAKE_UNLIKELY(!runtime)) {
        WAKE_KEEP_ERRNO;
        runtime = wake_started_runtime();
    }
    if (!runtime || !format)
        return;
    level = level < WAKE_LEVEL_ERROR ? WAKE_LEVEL_ERROR : level;
    level = level > WAKE_LEVEL_TRACE ? WAKE_LEVEL_TRACE : level;
    struct dynamic_site *site =
        recent_dynamic_site(runtime, level, module && *module ? module : "vlog", format);
    if (WAKE_UNLIKELY(!site)) {
        wake_note_drop(&runtime->image);
        return;
    }
    if (WAKE_UNLIKELY(*site->its_switch & WAKE_FLAG_ASK) && !dynamic_gate_opens(site))
        return;
    unsigned flags = *site->its_switch;
    if (!(flags & (runtime->recording ? WAKE_FLAGS_ON : WAKE_FLAG_PRINT)))
        return;
    if (site->is_shared || flags & WAKE_FLAG_PRINT ||
        !wake_record_list(&site->cache, NULL, arguments))
        dynamic_slow_path(site, flags, format, arguments);
}

void wake_log(int level, const char *module, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(level, module, format, arguments);
    va_end(arguments);
}
