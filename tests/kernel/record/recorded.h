/* A driver that records. Each of its parameters is an action, which takes a number. */
#ifndef RECORDED_H
#define RECORDED_H

#include <linux/module.h>
#include <wakelog.h>

#define ACTION(name)                                                              \
    static void name(int number);                                                 \
    static int name##_set(const char *text, const struct kernel_param *parameter) \
    {                                                                             \
        int number = 0, error = kstrtoint(text, 0, &number);                      \
        if (!error)                                                               \
            name(number);                                                         \
        return error;                                                             \
    }                                                                             \
    module_param_call(name, name##_set, NULL, NULL, 0200);                        \
    static void name(int number)

#endif
