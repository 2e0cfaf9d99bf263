#include "lib/format/notice_ring.h"

#include <string.h>
#include <unistd.h>

#include "lib/format/clock.h"

static uint64_t note_offset(const struct wake_image *image, uint64_t serial)
{
    return image->geometry.notes +
           (serial - 1) % image->geometry.note_count * sizeof(struct wake_note);
}

static size_t add_note_text(struct wake_note *note, size_t length, const char *text)
{
    for (; *text && length < sizeof note->text - 1; text++) {
        if (*text != '\n' && *text != '\r')
            note->text[length++] = *text;
        else if (text[1] && text[1] != '\n' && text[1] != '\r')
            note->text[length++] = ';';
    }
    for (size_t dot = 1; *text && dot <= 3; dot++)
        note->text[length - dot] = '.';
    note->text[length] = '\0';
    return length;
}

void wake_note_add(struct wake_image *image, enum wake_note_kind kind, int signal,
                   const char *prefix, const char *text)
{
    uint64_t count = image->header->note_count;
    do {
        if (!wake_image_commit(image, note_offset(image, count + 1), sizeof(struct wake_note)))
            return;
    } while (!atomic_compare_exchange_weak(&image->header->note_count, &count, count + 1));

    struct wake_note *note = wake_image_at(image, note_offset(image, count + 1), sizeof *note);
    struct wake_moment now = wake_clock_now(image);
    note->serial = 0;
    /* Pairs with wake_note_read; without it the new text could pass for the old note's. */
    atomic_thread_fence(memory_order_release);
    note->counter = now.counter;
    note->ns = now.ns;
    note->pid = (uint32_t)getpid();
    note->kind = (uint16_t)kind;
    note->signal = (uint16_t)signal;
    add_note_text(note, add_note_text(note, 0, prefix), text);
    note->serial = count + 1;
}

bool wake_note_read(struct wake_image *image, uint64_t serial, struct wake_note *note)
{
    struct wake_note *shared = wake_image_at(image, note_offset(image, serial), sizeof *shared);
    if (!shared || shared->serial != serial)
        return false;
    memcpy((void *)note, (void *)shared, sizeof *note);
    note->text[sizeof note->text - 1] = '\0';
    atomic_thread_fence(memory_order_acquire);
    return shared->serial == serial;
}
