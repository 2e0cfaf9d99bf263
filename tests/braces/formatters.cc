/* Types with a formatter of their own. wakelog.hpp comes first, before any sign of {fmt}. */
#include <wakelog.hpp>

#include <cstdio>
#include <locale>

#ifdef USE_STD
#define LIBRARY std
#else
#define FMT_HEADER_ONLY
#include <fmt/format.h>
#define LIBRARY fmt
#endif

static int calls;

struct Celsius {
    double degrees;
};

enum class Mode { fast };

template <> struct LIBRARY::formatter<Celsius> : LIBRARY::formatter<double> {
    auto format(Celsius value, format_context &context) const
    {
        calls++;
        errno = 0;
        return format_to(formatter<double>::format(value.degrees, context), "C");
    }
};

template <> struct LIBRARY::formatter<Mode> : LIBRARY::formatter<const char *> {
    auto format(Mode, format_context &context) const
    {
        return formatter<const char *>::format("its own name", context);
    }
};

struct Thousands : std::numpunct<char> {
    std::string do_grouping() const override
    {
        return "\3";
    }
};

int main()
{
    const Celsius warm{21.25};
    std::locale::global(std::locale(std::locale(), new Thousands));
    errno = EBUSY;
    WAKE_TRACE_FMT("off {}", warm);
    WAKE_INFO_FMT("{:{}.{}f} in room {}, {}", warm, 6, 1, 12, Mode::fast);
    WAKE_INFO_FMT("{0:.0f} {1} {0:+}", warm, "or");
    WAKE_INFO_FMT("{:L}", 1234567);
    const int error = errno;
    WAKE_INFO_FMT("{:s}", warm);
    std::printf("%d calls\n", calls);
    return error != EBUSY;
}
