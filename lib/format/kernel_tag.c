#include "lib/format/kernel_tag.h"

#include <string.h>

/* A tag reads " <wake:T3L 04 RING demo>": code, class bit, class and module. A site that
 * records has "+" for the space after its code. */
static const char tag_start[] = WAKE_KERNEL_TAG_START;

static int tag_index_in(const char *letters, char letter)
{
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? (int)(found - letters) : -1;
}

bool wake_kernel_tag_read_code(const char *code, struct wake_site_info *site)
{
    int level = tag_index_in("EWIDTewidt", code[0]) % 5;
    int detail = level < 0 ? -1 : tag_index_in("123456789", code[1]);
    int kind = detail < 0 ? -1 : tag_index_in("LEXSHGR", code[2]); /* as in enum wake_kind_ */
    if (kind < 0)
        return false;
    site->level = (uint8_t)(WAKE_LEVEL_ERROR + level);
    site->detail = (uint8_t)(1 + detail);
    site->kind = (uint8_t)kind;
    return true;
}

/* Reads " 04 "; -1 if that is not what stands there. */
static int tag_class_bit(const char *text)
{
    if ((text[0] != ' ' && text[0] != '+') || strspn(text + 1, "0123456789") != 2 || text[3] != ' ')
        return -1;
    int bit = (text[1] - '0') * 10 + (text[2] - '0');
    return bit < 32 ? bit : -1;
}

static char *last_tag(char *format)
{
    char *last = NULL;
    for (char *found = format; (found = strstr(found, tag_start)); found++)
        last = found;
    return last;
}

enum wake_kernel_tag wake_kernel_tag_decode(char *format, struct wake_site_info *site)
{
    struct wake_site_info decoded = *site;
    char *tag = last_tag(format);
    if (!tag || !wake_kernel_tag_read_code(tag + strlen(tag_start), &decoded))
        return WAKE_KERNEL_TAG_ABSENT;
    char *after_code = tag + strlen(tag_start) + strlen("T3L");
    int bit = tag_class_bit(after_code);
    if (bit < 0)
        return WAKE_KERNEL_TAG_ABSENT;
    char *class_name = after_code + strlen(" 04 ");
    char *space = strchr(class_name, ' ');
    char *last = format + strlen(format) - 1;
    if (!space || *last != '>')
        return WAKE_KERNEL_TAG_ABSENT;

    *tag = *space = *last = '\0';
    decoded.format = format;
    decoded.module = space + 1;
    decoded.class_bit = (uint8_t)bit;
    decoded.class_name = bit ? class_name : "";
    /* The kernel knows nothing of this class, so a rule that names none reaches the site. */
    decoded.traits &= (uint8_t)~WAKE_TRAIT_KERNEL;
    *site = decoded;
    return *after_code == '+' ? WAKE_KERNEL_TAG_OF_RECORDER : WAKE_KERNEL_TAG_OF_PRINTER;
}
