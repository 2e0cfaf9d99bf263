/* What each file of loggers/ gives the probe. The loops are theirs, so that macros are inlined. */
#ifndef BENCH_LOGGER_H
#define BENCH_LOGGER_H

#ifdef __cplusplus
extern "C" {
#endif

#define INTEGERS_FORMAT "port %d state %u lid %#x"
#define STATE(i) ((unsigned)(i) % 8)
#define LID(i) ((unsigned)(i) % 0x10000)

#define MIXED_FORMAT "port %d name %s load %.2f"
#define MIXED_NAME "mlx5_0-port1-rack17-leaf04-spine-02"
#define LOAD(i) ((double)((unsigned)(i) % 4096) / 4)

/* The main thread numbers its messages from 0, and each other thread from a multiple of this. */
#define THREAD_NUMBERS (1 << 29)

/* The same for loggers in the style of {fmt}. */
#define INTEGERS_BRACES "port {} state {} lid {:#x}"
#define MIXED_BRACES "port {} name {} load {:.2f}"

/* It stands for the program's own work: no test of a switch may be moved out of the loop. */
static inline void forget_memory(void)
{
    __asm__ volatile("" ::: "memory");
}

#define REPEAT(i, first, count) \
    for (int i = (first); (i) < (first) + (count); (i)++, forget_memory())

void logger_open(const char *path);
/* Returns once every message is in the file. */
void logger_close(void);

/* Each logs `count` messages, numbered from `first`. */
void log_integers(int first, int count);
void log_mixed(int first, int count, const char *name);
void log_switched_off(int first, int count);

#ifdef __cplusplus
}
#endif

#endif
