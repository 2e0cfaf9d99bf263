// Quill with its defaults: a queue that grows, the cycle counter, one thread that formats.
#include <quill/Backend.h>
#include <quill/Frontend.h>
#include <quill/LogMacros.h>
#include <quill/Logger.h>
#include <quill/sinks/FileSink.h>

#include "logger.h"

static quill::Logger *logger;

void logger_open(const char *path)
{
    quill::Backend::start();
    logger = quill::Frontend::create_or_get_logger(
        "bench", quill::Frontend::create_or_get_sink<quill::FileSink>(path));
    quill::Frontend::preallocate();

    // The backend calibrates its clock on the first message, which must not count against it.
    LOG_INFO(logger, "starting");
    logger->flush_log();
}

void logger_close()
{
    logger->flush_log();
}

void log_integers(int first, int count)
{
    REPEAT(i, first, count)
        LOG_INFO(logger, INTEGERS_BRACES, i, STATE(i), LID(i));
}

void log_mixed(int first, int count, const char *name)
{
    REPEAT(i, first, count)
        LOG_INFO(logger, MIXED_BRACES, i, name, LOAD(i));
}

void log_switched_off(int first, int count)
{
    REPEAT(i, first, count)
        LOG_DEBUG(logger, INTEGERS_BRACES, i, STATE(i), LID(i));
}
