/* A service that has left spdlog, with the same lines and the same option. */
#include <wakelog.hpp>

#include <cstdlib>

enum class Method { get, put };

static void set_up_log()
{
    wake_set_output("stdout");
    wake_set_format("[{local:%F %T.%3N}] [{level:error,warning,info,debug,trace}] {msg}");
    const char *level = std::getenv("SPDLOG_LEVEL");
    if (!level || wake_control(level) < 0)
        wake_control("info");
}

static void serve(Method method, const std::string &path)
{
    WAKE_DEBUG_FMT("looking up {:?}", path);
    WAKE_INFO_FMT("{} {} took {:.1f} ms", method, path, 2.5);
    WAKE_WARN_FMT("cache is {:>3}% full", 90);
}

int main()
{
    set_up_log();
    serve(Method::get, "/index");
}
