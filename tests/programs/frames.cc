// Dies below inlined calls, tail calls, templates and namespaces. It is built with frames_part.cc.
#include "frames.hpp"

int *volatile nowhere;
static volatile int count;

namespace net
{
struct Port {
    __attribute__((noinline)) void open(int *target);
};

template <typename T> __attribute__((noinline)) void retry(T action)
{
    action();
    count = count + 1;
}

void Port::open(int *target)
{
    retry([target] { forward(target); });
    count = count + 2;
}
} // namespace net

namespace
{
__attribute__((noinline)) void serve()
{
    net::Port port;
    for (int i = 0; i <= count; i++)
        port.open(nowhere);
    count = 0;
}
} // namespace

int main()
{
    serve();
    return 3;
}
