/* Private to wakelog.h: the functions under WAKE_DISABLE, where there is nothing to link. */
#ifndef WAKELOG_DISABLED_H
#define WAKELOG_DISABLED_H

#ifdef WAKE_GNU_
#define WAKE_STUB_ static __inline__ __attribute__((__unused__))
#else
#define WAKE_STUB_ static inline
#endif

WAKE_STUB_ WAKE_ATTRIBUTE_(__format__(WAKE_PRINTF_, 3,
                                      4)) void wake_log(int wake_level, const char *wake_module,
                                                        const char *wake_format, ...)
{
    (void)wake_level;
    (void)wake_module;
    (void)wake_format;
}

WAKE_STUB_ WAKE_ATTRIBUTE_(__format__(WAKE_PRINTF_, 3, 0)) void wake_vlog(int wake_level,
                                                                          const char *wake_module,
                                                                          const char *wake_format,
                                                                          va_list wake_arguments)
{
    (void)wake_level;
    (void)wake_module;
    (void)wake_format;
    (void)wake_arguments;
}

WAKE_STUB_ int wake_tag(const char *wake_key, long long wake_value)
{
    (void)wake_key;
    (void)wake_value;
    return 0;
}

WAKE_STUB_ int wake_tag_text(const char *wake_key, const char *wake_text)
{
    (void)wake_key;
    (void)wake_text;
    return 0;
}

WAKE_STUB_ int wake_untag(const char *wake_key)
{
    (void)wake_key;
    return 0;
}

WAKE_STUB_ int wake_control(const char *wake_rules)
{
    (void)wake_rules;
    return 0;
}

WAKE_STUB_ void wake_set_sink(wake_sink_fn *wake_function, void *wake_context)
{
    (void)wake_function;
    (void)wake_context;
}

WAKE_STUB_ int wake_add_sink(int wake_level, wake_event_fn *wake_function, void *wake_context)
{
    (void)wake_level;
    (void)wake_function;
    (void)wake_context;
    return 0;
}

WAKE_STUB_ int wake_remove_sink(wake_event_fn *wake_function, void *wake_context)
{
    (void)wake_function;
    (void)wake_context;
    return 0;
}

WAKE_STUB_ int wake_set_output(const char *wake_outputs)
{
    (void)wake_outputs;
    return 0;
}

WAKE_STUB_ int wake_set_format(const char *wake_format)
{
    (void)wake_format;
    return 0;
}

WAKE_STUB_ int wake_catch_crashes(void)
{
    return 0;
}

WAKE_STUB_ int wake_start(const char *wake_dir, size_t wake_size)
{
    (void)wake_dir;
    (void)wake_size;
    return 0;
}

WAKE_STUB_ int wake_detach(void)
{
    return 0;
}

WAKE_STUB_ const char *wake_trace_path(void)
{
    return WAKE_NULL_;
}

#endif
