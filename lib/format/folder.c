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

static void add_entry_name(void *names, const char *name)
{
    wake_buffer_add(names, name, strlen(name) + 1);
}

void wake_folder_list(int folder, struct wake_buffer *names)
{
    wake_folder_each(folder, add_entry_name, names);
}
