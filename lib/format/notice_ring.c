#include "lib/format/notice_ring.h"

#include <string.h>

#include "lib/format/clock.h"
#include "lib/os/process.h"

static uint64_t notice_offset(const struct wake_image *image, uint64_t serial)
{
    return image->geometry.notices +
           (serial - 1) % image->geometry.notice_count * sizeof(struct wake_stored_notice);
}

static size_t add_notice_text(struct wake_stored_notice *stored, size_t length, const char *text)
{
    for (; *text && length < sizeof stored->text - 1; text++) {
        if (*text != '\n' && *text != '\r')
            stored->text[length++] = *text;
        else if (text[1] && text[1] != '\n' && text[1] != '\r')
            stored->text[length++] = ';';
    }
    for (size_t dot = 1; *text && dot <= 3; dot++)
        stored->text[length - dot] = '.';
    stored->text[length] = '\0';
    return length;
}

void wake_notice_add(struct wake_image *image, enum wake_stored_notice_kind kind, int signal,
                     const char *prefix, const char *text)
{
    uint64_t count = image->header->notice_count;
    do {
        if (!wake_image_commit(image, notice_offset(image, count + 1),
                               sizeof(struct wake_stored_notice)))
            return;
    } while (!atomic_compare_exchange_weak(&image->header->notice_count, &count, count + 1));

    struct wake_stored_notice *stored =
        wake_image_at(image, notice_offset(image, count + 1), sizeof *stored);
    struct wake_instant now = wake_clock_now(image);
    stored->serial = 0;
    /* Pairs with wake_notice_read; without it the new text could pass for the old notice's. */
    atomic_thread_fence(memory_order_release);
    stored->counter = now.counter;
    stored->ns = now.ns;
    stored->pid = wake_own_pid();
    stored->kind = (uint16_t)kind;
    stored->signal = (uint16_t)signal;
    add_notice_text(stored, add_notice_text(stored, 0, prefix), text);
    stored->serial = count + 1;
}

bool wake_notice_read(struct wake_image *image, uint64_t serial, struct wake_stored_notice *stored)
{
    struct wake_stored_notice *shared =
        wake_image_at(image, notice_offset(image, serial), sizeof *shared);
    if (!shared || shared->serial != serial)
        return false;
    memcpy((void *)stored, (void *)shared, sizeof *stored);
    stored->text[sizeof stored->text - 1] = '\0';
    atomic_thread_fence(memory_order_acquire);
    return shared->serial == serial;
}
