/* Formats whose recorded text must equal printk's. */
#include <linux/err.h>

#include "recorded.h"

static noinline void numbers(long long value)
{
    int n = (int)value;
    WAKE_DEBUG("%d %i %u %x %X %o", n, n, n, n, n, n);
    WAKE_DEBUG("%#x %#X %#010x %#-8x| %#8x %#.4x", n, n, n, n, n, n);
    WAKE_DEBUG("%5d|%-5d|%05d|%.3d|%8.3d|%08x", n, n, n, n, n, n);
    /* NOLINTNEXTLINE(clang-diagnostic-format): the conversion is to cut the value. */
    WAKE_DEBUG("%hhd %hhu %hd %hu %hhx", n, n, n, n, n);
    WAKE_DEBUG("%lld %llu %#llx %ld %zu %zd %Lx", value, value, value, (long)value, (size_t)value,
               (ssize_t)value, value);
    WAKE_DEBUG("%*d|%*d|%0*x|%c%3c 100%%", 6, n, -6, n, 9, n, 'a' + (n & 7), 'z');
    WAKE_DEBUG("%.0d|%#o|%+d|% d|%.*d", n, n, n, n, n & 3, n);
}

static noinline void texts(const char *text, int length)
{
    WAKE_DEBUG("%s|%10s|%-10s|%.3s|%.*s|%*s|", text, text, text, text, length, text, length, text);
    WAKE_DEBUG("%.s|%.0s|", text, text);
}

static noinline void pointers(int number)
{
    static const u8 bytes[16] = {192, 168, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0xde, 0xad, 0xbe, 0xef};
    WAKE_DEBUG("%pI4 %pI6c %pM %pUb %d", bytes, bytes, bytes, bytes, number);
    WAKE_DEBUG("%*ph|%4phC|%20pI4|%pe|%ps", 5, bytes, bytes, bytes, ERR_PTR(-ENOENT), pointers);
    WAKE_DEBUG("%*pbl|%*pE", 64, &(unsigned long){0x2f}, 3, "a\n\1");
    WAKE_DEBUG("hashed %p raw %px null %p\n", bytes, bytes, NULL);
}

ACTION(formats)
{
    static const long long values[] = {0, 1, -1, 255, -129, 70000, S32_MIN, S64_MAX, S64_MIN};
    const char *volatile words[] = {"", "ab", "a longer text", NULL, ERR_PTR(-EIO)};
    for (size_t i = 0; i < ARRAY_SIZE(values); i++)
        numbers(values[i]);
    for (int i = 0; i < ARRAY_SIZE(words); i++)
        texts(words[i], 2 * i - 3);
    pointers(number);
}
