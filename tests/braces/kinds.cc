/* One site for each kind of argument and place, with no {fmt}. Each runs argv[1] times. */
#include <wakelog.hpp>

#include <cstdlib>

namespace
{
enum class State : unsigned char { closed, open = 200 };
enum Plain { minus = -3, not_found = 404, big_bit = 1 << 20 };
enum class Letter : char { comma = ',', quote = '\'', x = 'x' };

template <class A, class B> struct Pair {
    enum class Side : bool { left, right };
};

struct Name {
    operator std::string_view() const
    {
        return "converted";
    }
};

struct __attribute__((packed)) Header {
    unsigned kind : 3;
    long long size;
};

template <class T> void either(T value)
{
    WAKE_INFO_FMT("either {}", value);
}

#if __cplusplus >= 202002L
constexpr int twice(int value)
{
    WAKE_TRACE_FMT("twice {}", value);
    return 2 * value;
}
static_assert(twice(2) == 4);
#endif

WAKE_ENUM(plain, minus, not_found);

void log_all(int level)
{
    const std::string path = "/index";
    const Header header = {5, -6};
    const char *none = nullptr;
    char buffer[16] = "array";
    WAKE_INFO_FMT("no {{arguments}} %d");
    WAKE_INFO_FMT("GET {} took {:.1f} ms, {}", path, 2.25, State::open);
    WAKE_INFO_FMT("{} {} {:d} {} {}", minus, not_found, not_found, big_bit, static_cast<State>(7));
    WAKE_INFO_FMT("{} {} {:>3} {}", Letter::comma, Letter::quote, Letter::x,
                  Pair<int, char>::Side::right);
    WAKE_INFO_FMT("{} {} {} {} {}", true, 'c', 0.1F, 0.1L, nullptr);
#ifdef __SIZEOF_INT128__
    WAKE_INFO_FMT("{} {:#x}", static_cast<__int128_t>(-5), static_cast<__uint128_t>(1) << 100);
#endif
    WAKE_INFO_FMT("{} {} {} {:p} {:5?}|", buffer, Name(), none, none, std::string_view());
    WAKE_INFO_FMT("{1} {0:>{2}} {1}", header.kind, header.size, 4);
    WAKE_INFO_FMT(
        "{} {}", [] { return 1; }(), WAKE_NAME(plain, minus));
    WAKE_LOG_FMT(level, "level {}", level);
    either(1);
    either("one");
}
} // namespace

int main(int argc, char **argv)
{
    for (int round = argc > 1 ? std::atoi(argv[1]) : 1; round > 0; round--)
        log_all(argc + 2);
    return 0;
}
