#define pr_fmt(format) KBUILD_MODNAME ": " format

#include "kernel/sites.h"

#include <linux/hashtable.h>
#include <linux/slab.h>

#include "kernel/call_check.h"
#include "kernel/descriptors.h"
#include "kernel/memory.h"
#include "lib/format/kernel_tag.h"
#include "lib/format/site_builder.h"

/* A descriptor on its way into a block. */
struct site_row {
    struct _ddebug *descriptor;
    struct wake_site_info info;
    char *text; /* for kfree: what `info` points into */
    struct capture_plan *plan;
    enum kernel_obstacle obstacle;
    bool is_linked;
};

static DEFINE_HASHTABLE(site_table, 12);
static LIST_HEAD(site_groups);

notrace struct kernel_site *site_find(const struct _ddebug *descriptor)
{
    struct kernel_site *site;
    preempt_disable_notrace();
    hash_for_each_possible_rcu_notrace(site_table, site, node, (unsigned long)descriptor)
    {
        if (site->descriptor == descriptor)
            break;
    }
    preempt_enable_notrace();
    return site;
}

static void describe_tagged(struct site_row *row, enum wake_kernel_tag tag)
{
    row->is_linked = tag == WAKE_KERNEL_TAG_OF_RECORDER;
    row->obstacle = row->is_linked ? KERNEL_CAN_RECORD : KERNEL_NOT_LINKED;
    row->info.traits = WAKE_TRAIT_PRINTK;
    if (!row->is_linked || row->info.kind != WAKE_KIND_LOG_)
        return;
    row->plan = capture_plan_make(row->info.format);
    row->info.kind = row->plan ? WAKE_KIND_LOG_ : WAKE_KIND_TEXT_;
}

/* The listed format of a pr_debug lacks its prefixes, so such a site stores its finished text. */
static struct site_row describe(struct descriptor_walk *walk, struct _ddebug *descriptor)
{
    const char *format = descriptor->format ? descriptor->format : "";
    struct site_row row = {.descriptor = descriptor,
                           .info = {.file = descriptor->filename,
                                    .func = descriptor->function,
                                    .module = descriptor->modname,
                                    .format = format,
                                    .class_name = "",
                                    .line = descriptor->lineno,
                                    .level = WAKE_LEVEL_DEBUG,
                                    .detail = 1,
                                    .kind = WAKE_KIND_TEXT_,
                                    .traits = WAKE_TRAIT_KERNEL}};
    if (descriptor->class_id != _DPRINTK_CLASS_DFLT) {
        row.text = descriptor_walk_class(walk);
        row.info.class_name = row.text ? row.text : "unknown";
    } else if (strstr(format, WAKE_KERNEL_TAG_START) && (row.text = kstrdup(format, GFP_KERNEL))) {
        enum wake_kernel_tag tag = wake_kernel_tag_decode(row.text, &row.info);
        if (tag != WAKE_KERNEL_TAG_ABSENT) {
            describe_tagged(&row, tag);
            return row;
        }
    }
    row.obstacle = call_check(descriptor);
    return row;
}

static uint32_t describe_row(const void *rows, uint32_t index, struct wake_site_info *info)
{
    *info = ((const struct site_row *)rows)[index].info;
    return index;
}

static bool write_block(struct site_group *group, const struct site_row *rows, size_t count)
{
    struct wake_site_source source = {
        rows->descriptor->modname, rows->info.traits, count, count, describe_row, rows};
    WAKE_SCOPED_BUFFER built = {0};
    wake_site_body_build(&built, &source);
    if (!wake_site_block_add(&trace_memory.image, &built, false, &group->block))
        return false;
    group->block.block->unloaded_by = 0;
    group->block.block->cannot_record = rows->obstacle;
    struct wake_buffer kept = {.data = kvmalloc(built.length, GFP_KERNEL), .length = built.length};
    if (kept.data)
        memcpy(kept.data, built.data, built.length);
    return kept.data && wake_site_body_parse(&group->body, &kept);
}

/* Takes the plans of the rows. */
static void add_group(struct site_row *rows, size_t count)
{
    struct site_group *group = kvzalloc(struct_size(group, sites, count), GFP_KERNEL);
    if (!group || !write_block(group, rows, count)) {
        pr_warn("no room in the trace for the sites of %s\n", rows->descriptor->modname);
        kvfree(group);
        return;
    }
    group->obstacle = rows->obstacle;
    group->is_linked = rows->is_linked;
    group->count = count;
    list_add(&group->link, &site_groups);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = group->body.site_of_switch[i];
        group->sites[i] = (struct kernel_site){.level = rows[i].info.level,
                                               .kind = rows[i].info.kind,
                                               .id = group->block.first_id + index,
                                               .last_jiffies = jiffies - HZ,
                                               .plan = rows[i].plan,
                                               .state = &group->block.states[index],
                                               .descriptor = rows[i].descriptor,
                                               .group = group,
                                               .index = index};
        rows[i].plan = NULL;
        hash_add_rcu(site_table, &group->sites[i].node, (unsigned long)rows[i].descriptor);
    }
}

static bool share_block(const struct site_row *a, const struct site_row *b)
{
    return a->obstacle == b->obstacle && a->is_linked == b->is_linked;
}

/* Moves the rows that go with the first to the front, and returns how many those are. */
static size_t gather_group(struct site_row *rows, size_t count)
{
    size_t taken = 1;
    for (size_t i = 1; i < count; i++) {
        if (!share_block(&rows[0], &rows[i]))
            continue;
        swap(rows[taken], rows[i]);
        taken++;
    }
    return taken;
}

/* The rows are those of one module. Leaves `pending` empty. */
static void add_groups(struct wake_buffer *pending)
{
    struct site_row *rows = (void *)pending->data;
    size_t count = rows ? pending->length / sizeof *rows : 0;
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        taken = gather_group(rows + done, count - done);
        add_group(rows + done, taken);
    }
    for (size_t i = 0; i < count; i++) {
        kfree(rows[i].text);
        kfree(rows[i].plan);
    }
    pending->length = 0;
}

static bool belongs_to(const struct _ddebug *descriptor, const struct module *module)
{
    return !module || within_module((unsigned long)descriptor, module);
}

void sites_add(const struct module *module)
{
    WAKE_SCOPED_BUFFER pending = {0};
    struct descriptor_walk walk;
    const char *name = "";
    descriptor_walk_begin(&walk);
    for (struct _ddebug *descriptor; (descriptor = descriptor_walk_next(&walk));) {
        if (!belongs_to(descriptor, module) || site_find(descriptor))
            continue;
        if (strcmp(descriptor->modname, name) != 0)
            add_groups(&pending);
        name = descriptor->modname;
        if (!wake_buffer_reserve(&pending, sizeof(struct site_row)))
            break;
        struct site_row row = describe(&walk, descriptor);
        wake_buffer_add(&pending, &row, sizeof row);
    }
    add_groups(&pending);
    descriptor_walk_end(&walk);
}

static void free_group(struct site_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        kfree(group->sites[i].plan);
    kvfree(group->body.head);
    kvfree(group);
}

void sites_remove(const struct module *module)
{
    LIST_HEAD(gone);
    struct site_group *group, *next;
    list_for_each_entry_safe(group, next, &site_groups, link)
    {
        if (!belongs_to(group->sites[0].descriptor, module))
            continue;
        for (size_t i = 0; i < group->count; i++)
            hash_del_rcu(&group->sites[i].node);
        group->block.block->unloaded_by = 1;
        list_move(&group->link, &gone);
    }
    if (!list_empty(&gone))
        synchronize_rcu();
    list_for_each_entry_safe(group, next, &gone, link) free_group(group);
}
