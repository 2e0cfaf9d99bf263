/* Logs around a key that no site is given, often enough to reach the quick ways too. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wakelog.h>

static volatile uint64_t key[5];

__attribute__((noinline)) static void use_key(int fd, uint64_t a, uint64_t b, uint64_t c,
                                              uint64_t d)
{
    __asm__ __volatile__("" : : "r"(fd), "r"(a), "r"(b), "r"(c), "r"(d));
}

/* Strings of every short length and alignment, with the key on both sides. */
static const char *text_between_keys(char room[128], int round)
{
    for (size_t at = 0; at < 128; at += 8)
        memcpy(room + at, (const void *)key, 8);
    char *text = room + 16 + round % 17;
    memset(text, 'x', 70);
    text[round % 70] = '\0';
    memcpy(text + round % 70 + 1, (const void *)key, 16);
    return text;
}

#define BOTH(...)                                         \
    do {                                                  \
        WAKE_DEBUG(__VA_ARGS__);                          \
        wake_log(WAKE_LEVEL_DEBUG, "leaks", __VA_ARGS__); \
        printf(__VA_ARGS__);                              \
        printf(__VA_ARGS__);                              \
    } while (0)

int main(void)
{
    char room[128];
    memcpy((void *)key, getenv("KEY"), sizeof key);
    for (int i = 0; i < 3000; i++) {
        const char *text = text_between_keys(room, i);
        /* Its low byte is logged, and the three above it spell "KEY". */
        int low = (int)key[4];
        use_key(1, key[0], key[1], key[2], key[3]);
        BOTH("set\n");
        BOTH("%x %d %d\n", (unsigned)(key[0] & 1), -i, i);
        /* NOLINTBEGIN(clang-diagnostic-format): the conversion is to cut the value. */
        BOTH("%hhx %c %hhd\n", low, low, low);
        BOTH("%hhx %s %d %d %f %s\n", low, text, i, -i, i / 4.0, text);
        BOTH("%.*s|%hhx\n", i % 50, text, low);
        BOTH("%.9s|%hhx\n", text, low);
        BOTH("%d %ld %d %d %hhu %zu %d %s\n", i, -1L, -2, 3, low, sizeof i, i, text);
        /* NOLINTEND(clang-diagnostic-format) */
    }
    return 0;
}
