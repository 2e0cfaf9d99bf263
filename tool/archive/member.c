#include "tool/archive/member.h"

enum { MEMBER_IS_CORE = 1, MEMBER_LACKS_TRACE = 2, MEMBER_MAIN_DIED = 4 };

static void put_counted(struct wake_buffer *out, const void *bytes, size_t length)
{
    put_number(out, length);
    put_bytes(out, bytes, length);
}

void archive_add_member(struct archive_writer *writer, const struct member *member)
{
    WAKE_SCOPED_BUFFER program = {0};
    WAKE_SCOPED_BUFFER body = {0};
    program_write(&member->program, &program);
    put_counted(&body, program.data, program.length);
    put_number(&body, member->first_stream);
    put_number(&body, member->stream_count);
    put_number(&body, (member->is_core ? MEMBER_IS_CORE : 0U) |
                          (member->lacks_trace ? MEMBER_LACKS_TRACE : 0U) |
                          (member->program.main_died ? MEMBER_MAIN_DIED : 0U));
    put_number(&body, member->program.run_id);
    put_number(&body, member->program.crash_setup);
    put_number(&body, member->program.saved_ns);
    put_text(&body, member->command);
    put_counted(&body, member->crashes.next, member->crashes.left);
    put_counted(&body, member->stacks.next, member->stacks.left);
    archive_add_block(writer, BLOCK_MEMBER, body.data, body.length);
}

bool member_read(struct member *member, struct byte_cursor in)
{
    struct byte_cursor program;
    *member = (struct member){0};
    if (!take_part(&in, take_number(&in), &program) || !program_read(&member->program, program))
        return false;
    member->first_stream = (uint32_t)take_at_most(&in, UINT32_MAX);
    member->stream_count = (uint32_t)take_at_most(&in, UINT32_MAX);
    uint64_t flags = take_number(&in);
    member->is_core = flags & MEMBER_IS_CORE;
    member->lacks_trace = flags & MEMBER_LACKS_TRACE;
    member->program.main_died = flags & MEMBER_MAIN_DIED;
    member->program.run_id = take_number(&in);
    member->program.crash_setup = (unsigned)take_at_most(&in, UINT32_MAX);
    member->program.saved_ns = take_number(&in);
    member->command = take_text(&in);
    return take_part(&in, take_number(&in), &member->crashes) &&
           take_part(&in, take_number(&in), &member->stacks) && !in.failed;
}
