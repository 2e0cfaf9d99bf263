/* Between frames.cc and frames_part.cc. */
#ifndef FRAMES_H
#define FRAMES_H

namespace net
{
void relay(int *target);

inline __attribute__((always_inline)) void forward(int *target)
{
    relay(target);
    __asm__ __volatile__("nop");
}
} // namespace net

#endif
