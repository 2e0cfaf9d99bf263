#include "tool/targets/ignored_input.h"

#include <unistd.h>

#include "tool/system/streams.h"
#include "tool/targets/targets.h"

/* Other text is likely a script's own input. Every packed file has zero bytes early on. */
static bool input_seems_meant(void)
{
    struct stat input;
    unsigned char head[TARGET_HEAD_SIZE];
    if (fstat(STDIN_FILENO, &input) != 0 || !(S_ISFIFO(input.st_mode) || S_ISREG(input.st_mode)))
        return false;
    ssize_t length = S_ISREG(input.st_mode) ? pread(STDIN_FILENO, head, sizeof head, 0)
                                            : streams_peek_at_input(head, sizeof head);
    if (length < 0 && S_ISFIFO(input.st_mode)) {
        /* As ssh does in `ssh host cat x | wakelog show`, long before it has anything to write. */
        if (streams_sibling_feeds_input())
            return true;
        length = streams_peek_at_input(head, sizeof head);
    }
    return length > 0 &&
           (target_kind_of_head(head, (size_t)length) || memchr(head, '\0', (size_t)length));
}

void say_if_input_is_ignored(void)
{
    if (input_seems_meant())
        report(STATUS_DONE,
               "reading the newest trace, not standard input; the target `-` reads that");
}
