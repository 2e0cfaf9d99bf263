// spdlog's synchronous, thread-safe file logger, with its default pattern.
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/spdlog.h>

#include "logger.h"

static std::shared_ptr<spdlog::logger> logger;

void logger_open(const char *path)
{
    logger = spdlog::basic_logger_mt("bench", path, true);
}

void logger_close()
{
    logger->flush();
}

void log_integers(int first, int count)
{
    REPEAT(i, first, count)
        logger->info(INTEGERS_BRACES, i, STATE(i), LID(i));
}

void log_mixed(int first, int count, const char *name)
{
    REPEAT(i, first, count)
        logger->info(MIXED_BRACES, i, name, LOAD(i));
}

void log_switched_off(int first, int count)
{
    REPEAT(i, first, count)
        logger->debug(INTEGERS_BRACES, i, STATE(i), LID(i));
}
