/* Sites that the compiler copies into every file of the probe. They start off. */
#ifndef COMMON_H
#define COMMON_H

#include <wakelog.h>

void in_archive(int round);
void in_first_library(int round);
void in_second_library(int round);

#ifdef __cplusplus
struct Port {
    void method(int round)
    {
        WAKE_TRACE("method %d", round);
    }
};

template <class Number> void generic(Number round)
{
    WAKE_TRACE("template %d", static_cast<int>(round));
}

inline void with_lambda(int round)
{
    [round] { WAKE_TRACE("lambda %d", round); }();
}
#endif

static inline void in_header(int round)
{
    WAKE_TRACE("inline %d", round);
#ifdef __cplusplus
    Port().method(round);
    generic(round);
    generic(static_cast<long>(round));
    with_lambda(round);
#endif
}

#endif
