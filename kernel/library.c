/* The code that the module shares with the library, and what that code asks of a system. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <stdatomic.h>

/* The library has other uses for these names. */
#undef current
#undef noinline
#undef MODULE
#define atomic_fetch_or(place, value) atomic_fetch_or_explicit(place, value, memory_order_seq_cst)
#define atomic_fetch_add(place, value) atomic_fetch_add_explicit(place, value, memory_order_seq_cst)

// NOLINTBEGIN(bugprone-suspicious-include)
#include "lib/base/buffer.c"
#include "lib/format/catalog.c"
#include "lib/format/clock.c"
#include "lib/format/full_func.c"
#include "lib/format/image.c"
#include "lib/format/image_access.c"
#include "lib/format/kernel_tag.c"
#include "lib/format/notice_ring.c"
#include "lib/format/rule_store.c"
#include "lib/format/site.c"
#include "lib/format/site_block.c"
#include "lib/format/site_builder.c"
#include "lib/printf/conversion.c"
#include "lib/rules/index.c"
#include "lib/rules/keywords.c"
#include "lib/rules/list.c"
#include "lib/rules/match.c"
#include "lib/rules/number_keywords.c"
#include "lib/rules/parser.c"
#include "lib/rules/remember.c"
#include "lib/rules/rule_cache.c"
#include "lib/rules/strings.c"
#include "lib/rules/text_keywords.c"
#include "lib/rules/wildcard.c"
#include "lib/rules/words.c"
// NOLINTEND(bugprone-suspicious-include)

/* Buffers grow only while sites are added or switched, which may sleep. */
void *wake_map_pages(size_t size)
{
    return size <= INT_MAX ? kvzalloc(size, GFP_KERNEL | __GFP_NOWARN) : NULL;
}

void wake_unmap(void *pages, size_t size)
{
    kvfree(pages);
}

uint32_t wake_page_size(void)
{
    return PAGE_SIZE;
}

uint32_t wake_own_pid(void)
{
    return 0;
}

/* The whole trace is in memory from the start, in one mapping and no file. */

void wake_pages_expect(void *pages, size_t size)
{
}

bool wake_pages_commit(char *pages, size_t size, size_t page_size)
{
    return true;
}

void wake_core_view_add(struct wake_image *image, uint64_t offset, uint64_t size)
{
}

void wake_core_view_follow(struct wake_image *image)
{
}

void *wake_window_at(struct wake_image *image, uint64_t offset, uint64_t size)
{
    return NULL;
}

uint64_t wake_windows_end(const struct wake_image *image)
{
    return image->first_size;
}

bool wake_file_write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
    return false;
}

/* Conditions need floating point. The command refuses them, and here they fit no site. */

bool wake_conditions_fit_site(const char *conditions, const struct wake_site_info *site)
{
    return false;
}

bool wake_rule_admits(const struct wake_rules *rules, const struct wake_rule *rule,
                      const struct wake_entry *call)
{
    return false;
}
