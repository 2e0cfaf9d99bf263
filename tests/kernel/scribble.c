/* Usage: scribble TRACE SEED. Damages the kernel's trace, above all its header and its heap. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    int fd = count == 3 ? open(arguments[1], O_RDWR | O_CLOEXEC) : -1;
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    uint64_t *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0), request = 0;
    if (words == MAP_FAILED)
        return 1;
    srandom((unsigned)strtoul(arguments[2], NULL, 10));
    for (int i = 0; i < 20000; i++) {
        size_t at = (size_t)random() % (i % 64 ? size / sizeof *words : 1024);
        uint64_t value = (uint64_t)random();
        words[at] = random() % 2 ? value % size / 8 * 8 : value << 33 ^ (uint64_t)random();
        if (i % 2000 == 0 && write(fd, &request, sizeof request) < 0)
            return 1;
    }
    return 0;
}
