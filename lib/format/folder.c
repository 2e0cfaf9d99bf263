#include "lib/format/folder.h"

/* A program chooses its own name, which must neither leave the folder nor hide in it. */
static char *add_program_name(char *end, const char *name, size_t size)
{
    size_t length = strnlen(name, size);
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)name[i];
        bool unfit = c < ' ' || c == 0x7f || c == '/' || (i == 0 && c == '.');
        *end++ = (char)(unfit ? '_' : c);
    }
    if (length == 0)
        *end++ = '_';
    return end;
}

void wake_trace_name(char name[WAKE_TRACE_NAME_MAX], const struct wake_identity *identity)
{
    char *end = add_program_name(name, identity->name, sizeof identity->name);
    *end++ = '-';
    end = wake_name_add_number(end, identity->pid, 10, 1);
    *end++ = '-';
    end = wake_name_add_number(end, identity->id, 16, 16);
    memcpy(end, WAKE_TRACE_SUFFIX, sizeof WAKE_TRACE_SUFFIX);
}

static bool is_trace_name(const char *name)
{
    enum { ID_DIGITS = 16, END_LENGTH = 1 + ID_DIGITS + sizeof WAKE_TRACE_SUFFIX - 1 };
    size_t length = strlen(name);
    const char *end = length > END_LENGTH ? name + length - END_LENGTH : "";
    return *end == '-' && strspn(end + 1, "0123456789abcdef") == ID_DIGITS &&
           strcmp(end + 1 + ID_DIGITS, WAKE_TRACE_SUFFIX) == 0;
}

bool wake_trace_is_emptied(int fd, const char *name)
{
    char start[sizeof(struct wake_identity)];
    return is_trace_name(name) && wake_file_read_at(fd, start, sizeof start, 0) == sizeof start &&
           !start[0] && memcmp(start, start + 1, sizeof start - 1) == 0;
}

static void add_entry_name(void *names, const char *name)
{
    wake_buffer_add(names, name, strlen(name) + 1);
}

void wake_folder_list(int folder, struct wake_buffer *names)
{
    wake_folder_each(folder, add_entry_name, names);
}
