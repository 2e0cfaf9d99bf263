// A DLL with a site in each place that C++ has for one.
#include <wakelog.hpp>

namespace net
{
enum class State { down, up };

template <class T> struct Port {
    void open(T number)
    {
        WAKE_TRACE_FMT("template {}", +number);
    }
};

inline void in_line(int step)
{
    WAKE_TRACE("inline %d", step);
}

constexpr int twice(int value)
{
    WAKE_TRACE("constexpr %d", value);
    return 2 * value;
}
static_assert(twice(2) == 4);
} // namespace net

static struct Lifetime {
    Lifetime()
    {
        WAKE_INFO("plugin starts");
    }
    ~Lifetime()
    {
        WAKE_INFO("plugin ends");
    }
} lifetime;

extern "C" __declspec(dllexport) void plugin_call(int step)
{
    net::Port<int>().open(step);
    net::Port<char>().open(static_cast<char>(-step));
    net::in_line(step);
    net::twice(step);
    [step] { WAKE_LOG(WAKE_LEVEL_TRACE + step, "lambda %d", step); }();
    WAKE_TRACE_FMT("braces {} {} {:.2f} {} {}", -1L * step, std::string_view("view"), 0.5L,
                   net::State::up, 1ULL << 40);
    WAKE_ONCE(WAKE_LEVEL_INFO, "plugin called");
}
