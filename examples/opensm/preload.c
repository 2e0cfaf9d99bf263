/* Preloaded into an unmodified opensm, this takes the place of its two log functions. */
#include <stdint.h>
#include <wakelog.h>

struct osm_log;
void osm_log(struct osm_log *log, uint8_t verbosity, const char *format, ...);
void osm_log_v2(struct osm_log *log, uint8_t verbosity, int file, const char *format, ...);

/* One row for each bit of opensm's -D mask, from the lowest up. The highest that is set counts. */
static const struct {
    int level;
    const char *module;
} kinds[8] = {
    {WAKE_LEVEL_ERROR, "error"},   {WAKE_LEVEL_INFO, "info"},   {WAKE_LEVEL_INFO, "verbose"},
    {WAKE_LEVEL_DEBUG, "debug"},   {WAKE_LEVEL_DEBUG, "funcs"}, {WAKE_LEVEL_DEBUG, "frames"},
    {WAKE_LEVEL_DEBUG, "routing"}, {WAKE_LEVEL_INFO, "sys"},
};

__attribute__((format(printf, 2, 0))) static void forward(uint8_t verbosity, const char *format,
                                                          va_list arguments)
{
    int bit = 31 - __builtin_clz(verbosity | 1U);
    wake_vlog(kinds[bit].level, kinds[bit].module, format, arguments);
}

void osm_log(struct osm_log *log, uint8_t verbosity, const char *format, ...)
{
    (void)log;
    va_list arguments;
    va_start(arguments, format);
    forward(verbosity, format, arguments);
    va_end(arguments);
}

void osm_log_v2(struct osm_log *log, uint8_t verbosity, int file, const char *format, ...)
{
    (void)log;
    (void)file;
    va_list arguments;
    va_start(arguments, format);
    forward(verbosity, format, arguments);
    va_end(arguments);
}
