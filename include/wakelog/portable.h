/*
 * Private to wakelog.h: statements that do nothing, in standard C11 and C++11. They serve
 * WAKE_DISABLE on compilers other than gcc and clang, and the code that CUDA builds for a device.
 * Arguments are compiled, but not evaluated.
 */
#ifndef WAKELOG_PORTABLE_H
#define WAKELOG_PORTABLE_H

#ifndef WAKE_NO_SITES_
#error "wakelog needs gcc or clang; with another compiler build with -DWAKE_DISABLE"
#endif

#define WAKE_API_
enum { wake_class_NONE };
int wake_ignore_(int, ...);

#define WAKE_IGNORE_(...) ((void)sizeof(wake_ignore_(0, __VA_ARGS__)))
#define WAKE_PLAIN_(level, ...) WAKE_IGNORE_("" __VA_ARGS__)
#define WAKE_AT_(level, detail, class_name, class_bit, ...) \
    WAKE_IGNORE_(level, detail, class_bit, "" __VA_ARGS__)
#define WAKE_LOG_(level, ...) WAKE_IGNORE_(level, "" __VA_ARGS__)
#define WAKE_EVERY_(level, n, ...) WAKE_IGNORE_(level, n, "" __VA_ARGS__)
#define WAKE_LOG_WITH_(level, formatter, ...) WAKE_IGNORE_(level, formatter, "" __VA_ARGS__)
#define WAKE_HEX_(level, label, bytes, length) WAKE_IGNORE_(level, "" label, bytes, length)
#define WAKE_BLOCK_TAG_(n, key, value) WAKE_IGNORE_("" key, value)
#define WAKE_ASK_IF_KEPT_(level) (!sizeof(wake_ignore_(0, level)))
#define WAKE_MARK_(kind, format) ((void)0)

#endif
