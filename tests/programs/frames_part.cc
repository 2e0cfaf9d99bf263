// A second unit, for link-time optimisation to inline across.
#include "frames.hpp"

static volatile int seen;

namespace net
{
static inline __attribute__((always_inline)) void poke(int *target)
{
    seen = 1;
    *static_cast<volatile int *>(target) = seen;
}

__attribute__((noinline)) void handle(int *target)
{
    poke(target);
    seen = 2;
}

__attribute__((noinline)) void jump(int *target)
{
    seen = 3;
    handle(target);
}

void relay(int *target)
{
    jump(target);
    seen = 4;
}
} // namespace net
