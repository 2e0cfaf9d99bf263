/* Writes junk into its own trace while it uses every part of the library. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "numbered.h"

enum { SCRIBBLED_BYTES = 1600000, WORDS = SCRIBBLED_BYTES / sizeof(uint64_t) };

__attribute__((format(printf, 1, 0))) static void forward(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wake_vlog(WAKE_LEVEL_INFO, "forwarded", format, arguments);
    va_end(arguments);
}

static void *use_everything(void *round)
{
    WAKE_SCOPE();
    char format[32];
    for (long i = 0; i < 300; i++)
        write_numbered(0, i);
    WAKE_ERROR("error %ld", (long)round);
    WAKE_HEX(WAKE_LEVEL_INFO, "bytes", all_letters, 100);
    snprintf(format, sizeof format, "format %ld %%d", (long)round % 20);
    forward(format, 1);
    wake_control((long)round % 2 ? "level trace +r" : "line 1-40 -p");
    return NULL;
}

static uint64_t junk(uint64_t *random, uint64_t old)
{
    switch (next_random(random) % 5) {
    case 0:
        return next_random(random) << 33 ^ next_random(random);
    case 1:
        return next_random(random) % SCRIBBLED_BYTES & ~7U;
    case 2:
        return old ^ UINT64_C(1) << next_random(random) % 64;
    case 3:
        return UINT64_MAX;
    default:
        return next_random(random) % 4;
    }
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    uint64_t random = strtoul(argv[1], NULL, 10);
    REQUIRE(chmod(wake_trace_path(), 0600) == 0);
    int fd = open(wake_trace_path(), O_RDWR);
    volatile uint64_t *words =
        mmap(NULL, SCRIBBLED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    REQUIRE(words != MAP_FAILED);
    for (long round = 0; round < 30; round++) {
        use_everything((void *)round);
        run_threads(use_everything, 1);
        /* Words in use matter most, and of those the header's. */
        for (size_t at = 0; at < WORDS; at++) {
            if ((words[at] || at < 1024) && next_random(&random) % (at < 2048 ? 40 : 200) == 0)
                words[at] = junk(&random, words[at]);
        }
    }
    if (fork() == 0) {
        wake_detach();
        use_everything(NULL);
        _exit(0);
    }
    REQUIRE(status_of(-1) == 0);
    puts("survived");
}
