/*
 * The fields of an event: one table for JSON, line formats and the exports, in the order of JSON's
 * keys. A new field takes an id, a row and a case here. All is inline, so that a loop over the
 * fields unrolls into constants.
 */
#ifndef WAKE_PRINTF_FIELDS_H
#define WAKE_PRINTF_FIELDS_H

#include "lib/printf/line.h"

enum wake_field_id {
    WAKE_FIELD_KIND,
    WAKE_FIELD_TIME,
    WAKE_FIELD_NS,
    WAKE_FIELD_HOST,
    WAKE_FIELD_PROGRAM,
    WAKE_FIELD_PID,
    WAKE_FIELD_TID,
    WAKE_FIELD_THREAD,
    WAKE_FIELD_TAGS,
    WAKE_FIELD_LEVEL,
    WAKE_FIELD_DETAIL,
    WAKE_FIELD_MODULE,
    WAKE_FIELD_CLASS,
    WAKE_FIELD_FILE,
    WAKE_FIELD_LINE,
    WAKE_FIELD_FUNC,
    WAKE_FIELD_FULL_FUNC,
    WAKE_FIELD_FORMAT,
    WAKE_FIELD_ARGS,
    WAKE_FIELD_MSG,
    WAKE_FIELD_COUNT,
    WAKE_FIELD_SIGNAL,
    WAKE_FIELD_FROM_TIME,
    WAKE_FIELD_FROM_NS,
    WAKE_FIELD_AFTER_NS,
    WAKE_FIELD_DURATION_NS,
    WAKE_FIELDS,
};

/* These fields depend on the site alone, so JSON keeps their text. The end is not among them. */
#define WAKE_SITE_FIELDS_START WAKE_FIELD_LEVEL
#define WAKE_SITE_FIELDS_END WAKE_FIELD_ARGS

enum wake_field_type {
    WAKE_AS_NUMBER,
    WAKE_AS_TEXT,
    WAKE_AS_TIME,      /* its number is ns since 1970 */
    WAKE_AS_ARGUMENTS, /* each output renders these three from the event */
    WAKE_AS_MESSAGE,
    WAKE_AS_TAGS,
};

enum wake_field_flag {
    WAKE_NOTICE_MAY_LACK = 1 << 0, /* JSON leaves it out of a notice where it is 0 */
    WAKE_EXPORT_IF_SET = 1 << 1,   /* the exports leave it out where it is 0 or "" */
    WAKE_IN_PERFETTO = 1 << 2,     /* it is among an event's details there, under its key */
};

struct wake_field {
    const char *key;
    enum wake_field_type type;
    unsigned flags;
    /* Its names there. NULL where that format has a place of its own for it, or none. */
    const char *journal, *otlp;
};

static inline const struct wake_field *wake_field(enum wake_field_id id)
{
    /* clang-format off */
    static const struct wake_field table[WAKE_FIELDS] = {
        [WAKE_FIELD_KIND]   = {"kind", WAKE_AS_TEXT, 0, "WAKELOG_KIND", "wakelog.kind"},
        [WAKE_FIELD_TIME]   = {"time", WAKE_AS_TIME, WAKE_NOTICE_MAY_LACK | WAKE_IN_PERFETTO,
                               NULL, NULL},
        [WAKE_FIELD_NS]     = {"ns", WAKE_AS_NUMBER, WAKE_NOTICE_MAY_LACK, "WAKELOG_NS", NULL},
        [WAKE_FIELD_HOST]   = {"host", WAKE_AS_TEXT, WAKE_EXPORT_IF_SET, "_HOSTNAME", NULL},
        [WAKE_FIELD_PROGRAM] = {"program", WAKE_AS_TEXT, 0, NULL, NULL},
        [WAKE_FIELD_PID]    = {"pid", WAKE_AS_NUMBER, WAKE_NOTICE_MAY_LACK | WAKE_EXPORT_IF_SET,
                               "_PID", NULL},
        [WAKE_FIELD_TID]    = {"tid", WAKE_AS_NUMBER, WAKE_NOTICE_MAY_LACK | WAKE_EXPORT_IF_SET,
                               "TID", "thread.id"},
        [WAKE_FIELD_THREAD] = {"thread", WAKE_AS_TEXT, 0, "WAKELOG_THREAD", "thread.name"},
        [WAKE_FIELD_TAGS]   = {"tags", WAKE_AS_TAGS, 0, NULL, NULL},
        [WAKE_FIELD_LEVEL]  = {"level", WAKE_AS_TEXT, 0, "WAKELOG_LEVEL", NULL},
        [WAKE_FIELD_DETAIL] = {"detail", WAKE_AS_NUMBER, 0, "WAKELOG_DETAIL", "wakelog.detail"},
        [WAKE_FIELD_MODULE] = {"module", WAKE_AS_TEXT, 0, "WAKELOG_MODULE", "wakelog.module"},
        [WAKE_FIELD_CLASS]  = {"class", WAKE_AS_TEXT, 0, "WAKELOG_CLASS", "wakelog.class"},
        [WAKE_FIELD_FILE]   = {"file", WAKE_AS_TEXT, WAKE_IN_PERFETTO,
                               "CODE_FILE", "code.file.path"},
        [WAKE_FIELD_LINE]   = {"line", WAKE_AS_NUMBER, WAKE_IN_PERFETTO,
                               "CODE_LINE", "code.line.number"},
        [WAKE_FIELD_FUNC]   = {"func", WAKE_AS_TEXT, WAKE_IN_PERFETTO,
                               "CODE_FUNC", "code.function.name"},
        [WAKE_FIELD_FULL_FUNC] = {"full_func", WAKE_AS_TEXT, WAKE_IN_PERFETTO,
                                  "WAKELOG_FULL_FUNC", "wakelog.full_func"},
        [WAKE_FIELD_FORMAT] = {"format", WAKE_AS_TEXT, 0, "WAKELOG_FORMAT", "wakelog.format"},
        [WAKE_FIELD_ARGS]   = {"args", WAKE_AS_ARGUMENTS, 0, "WAKELOG_ARGS", "wakelog.args"},
        [WAKE_FIELD_MSG]    = {"msg", WAKE_AS_MESSAGE, 0, NULL, NULL},
        [WAKE_FIELD_COUNT]  = {"count", WAKE_AS_NUMBER, WAKE_IN_PERFETTO,
                               "WAKELOG_COUNT", "wakelog.count"},
        [WAKE_FIELD_SIGNAL] = {"signal", WAKE_AS_NUMBER, 0, "WAKELOG_SIGNAL", "wakelog.signal"},
        [WAKE_FIELD_FROM_TIME]   = {"from_time", WAKE_AS_TIME, WAKE_IN_PERFETTO, NULL, NULL},
        [WAKE_FIELD_FROM_NS]     = {"from_ns", WAKE_AS_NUMBER, 0,
                                    "WAKELOG_FROM_NS", "wakelog.from_ns"},
        [WAKE_FIELD_AFTER_NS]    = {"after_ns", WAKE_AS_NUMBER, 0,
                                    "WAKELOG_AFTER_NS", "wakelog.after_ns"},
        [WAKE_FIELD_DURATION_NS] = {"duration_ns", WAKE_AS_NUMBER, 0,
                                    "WAKELOG_DURATION_NS", "wakelog.duration_ns"},
    };
    /* clang-format on */
    return &table[id];
}

/* What the fields are read from. */
struct wake_field_source {
    const struct wake_entry *entry;
    const struct wake_site_info *site; /* a notice may have none */
    const char *kind, *host;
    const char *program; /* may be NULL */
    /* What a reader keeps for the site, or NULL to read its format. */
    const struct wake_plan *plan;
    const uint8_t *types;
    size_t type_count;
    bool has_duration;
    uint64_t duration_ns;
    /* The rest is for notices. One with a count has no message. */
    bool is_notice, has_count, is_later;
    const char *notice_text;
    uint64_t count, from_ns;
    int signal;
};

struct wake_field_value {
    bool is_present;
    uint64_t number;
    const char *text;
};

static inline struct wake_field_value wake_number_field(bool is_present, uint64_t number)
{
    return (struct wake_field_value){is_present, number, ""};
}

static inline struct wake_field_value wake_text_field(bool is_present, const char *text)
{
    return (struct wake_field_value){is_present, 0, text};
}

static inline struct wake_field_value wake_site_field(enum wake_field_id id,
                                                      const struct wake_site_info *site)
{
    switch (id) {
    case WAKE_FIELD_LEVEL:
        return wake_text_field(true, wake_level_name(site->level));
    case WAKE_FIELD_DETAIL:
        return wake_number_field(true, site->detail);
    case WAKE_FIELD_MODULE:
        return wake_text_field(true, site->module);
    case WAKE_FIELD_CLASS:
        return wake_text_field(*site->class_name, site->class_name);
    case WAKE_FIELD_FILE:
        return wake_text_field(true, site->file);
    case WAKE_FIELD_LINE:
        return wake_number_field(true, site->line);
    case WAKE_FIELD_FUNC:
        return wake_text_field(true, site->func);
    case WAKE_FIELD_FULL_FUNC:
        return wake_text_field(site->full_func, site->full_func ? site->full_func : "");
    case WAKE_FIELD_FORMAT:
        return wake_text_field(true, site->format);
    default:
        return wake_number_field(false, 0);
    }
}

static inline struct wake_field_value wake_field_value(enum wake_field_id id,
                                                       const struct wake_field_source *source)
{
    switch (id) {
    case WAKE_FIELD_KIND:
        return wake_text_field(true, source->kind);
    case WAKE_FIELD_TIME:
    case WAKE_FIELD_NS:
        return wake_number_field(true, source->entry->ns);
    case WAKE_FIELD_HOST:
        return wake_text_field(true, source->host);
    case WAKE_FIELD_PROGRAM:
        return wake_text_field(source->program, source->program ? source->program : "");
    case WAKE_FIELD_PID:
        return wake_number_field(true, source->entry->pid);
    case WAKE_FIELD_TID:
        return wake_number_field(true, source->entry->tid);
    case WAKE_FIELD_THREAD: {
        const char *name = wake_thread_name(source->entry->tags);
        return wake_text_field(name, name ? name : "");
    }
    case WAKE_FIELD_TAGS:
        return wake_number_field(wake_has_tags(source->entry->tags), 0);
    case WAKE_FIELD_ARGS:
        return wake_number_field(!source->is_notice, 0);
    case WAKE_FIELD_MSG:
        return wake_number_field(!source->has_count, 0);
    case WAKE_FIELD_COUNT:
        return wake_number_field(source->has_count, source->count);
    case WAKE_FIELD_FROM_TIME:
    case WAKE_FIELD_FROM_NS:
        return wake_number_field(source->from_ns != 0, source->from_ns);
    case WAKE_FIELD_AFTER_NS:
        return wake_number_field(source->is_later, source->entry->ns);
    case WAKE_FIELD_DURATION_NS:
        return wake_number_field(source->has_duration, source->duration_ns);
    case WAKE_FIELD_SIGNAL:
        return wake_number_field(source->signal > 0, (uint64_t)source->signal);
    default:
        return source->site ? wake_site_field(id, source->site) : wake_number_field(false, 0);
    }
}

/* Put before a loop over the fields that runs for each event. */
#define WAKE_UNROLL_FIELDS _Pragma("GCC unroll 64")

#endif
