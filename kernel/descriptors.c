/* The kernel exports no list of descriptors, but its control file is a walk over them. */
#define pr_fmt(format) KBUILD_MODNAME ": " format

#include "kernel/descriptors.h"

#include <linux/cpu.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "lib/format/site.h"

#define CONTROL_PATH "/proc/dynamic_debug/control"

static const struct {
    unsigned ours, kernels;
} flag_pairs[] = {
    {WAKE_FLAG_PRINT, _DPRINTK_FLAGS_PRINT},
    {WAKE_FLAG_THREAD, _DPRINTK_FLAGS_INCL_TID},
    {WAKE_FLAG_MODULE, _DPRINTK_FLAGS_INCL_MODNAME},
    {WAKE_FLAG_FUNCTION, _DPRINTK_FLAGS_INCL_FUNCNAME},
    {WAKE_FLAG_LINE, _DPRINTK_FLAGS_INCL_LINENO},
#ifdef _DPRINTK_FLAGS_INCL_SOURCENAME
    {WAKE_FLAG_SOURCE, _DPRINTK_FLAGS_INCL_SOURCENAME},
#endif
};

static const struct seq_operations *control;

void descriptor_walk_begin(struct descriptor_walk *walk)
{
    *walk = (struct descriptor_walk){.file = {.op = control, .private = walk->state}};
    walk->place = control->start(&walk->file, &walk->position); /* the heading */
}

struct _ddebug *descriptor_walk_next(struct descriptor_walk *walk)
{
    if (walk->place)
        walk->place = control->next(&walk->file, walk->place, &walk->position);
    return walk->place;
}

void descriptor_walk_end(struct descriptor_walk *walk)
{
    if (walk->holds_cpus)
        cpus_read_unlock();
    control->stop(&walk->file, walk->place);
}

/* Its line ends in `" class:NAME` or `" class unknown, _id:N`. */
char *descriptor_walk_class(struct descriptor_walk *walk)
{
    char *line = kzalloc(2 * PAGE_SIZE, GFP_KERNEL);
    if (!line)
        return NULL;
    walk->file.buf = line;
    walk->file.size = 2 * PAGE_SIZE - 1;
    walk->file.count = 0;
    control->show(&walk->file, walk->place);
    char *quote = strrchr(line, '"');
    bool is_named = quote && str_has_prefix(quote, "\" class") && quote[strlen("\" class")];
    char *name = kstrdup(is_named ? strim(quote + strlen("\" class:")) : "unknown", GFP_KERNEL);
    kfree(line);
    return name;
}

static bool walk_finds_this_module(void)
{
    struct descriptor_walk walk;
    struct _ddebug *descriptor;
    descriptor_walk_begin(&walk);
    bool found = false;
    while (!found && (descriptor = descriptor_walk_next(&walk)))
        found = within_module((unsigned long)descriptor, THIS_MODULE);
    descriptor_walk_end(&walk);
    return found;
}

int descriptors_start(void)
{
    struct file *file = filp_open(CONTROL_PATH, O_RDONLY, 0);
    if (IS_ERR(file)) {
        pr_err("cannot open " CONTROL_PATH ": %pe; is /proc mounted?\n", file);
        return (int)PTR_ERR(file);
    }
    if (file_inode(file)->i_sb->s_magic == PROC_SUPER_MAGIC && file->private_data)
        control = ((struct seq_file *)file->private_data)->op;
    fput(file);
    if (control && walk_finds_this_module())
        return 0;
    pr_err("this kernel lists the sites of dynamic debug in an unknown way\n");
    return -EOPNOTSUPP;
}

unsigned descriptor_flags(const struct _ddebug *descriptor)
{
    unsigned flags = 0;
    for (size_t i = 0; i < ARRAY_SIZE(flag_pairs); i++)
        flags |= descriptor->flags & flag_pairs[i].kernels ? flag_pairs[i].ours : 0;
    return flags;
}

void descriptor_set_flags(struct _ddebug *descriptor, unsigned flags)
{
    unsigned wanted = descriptor->flags;
    for (size_t i = 0; i < ARRAY_SIZE(flag_pairs); i++)
        wanted = (wanted & ~flag_pairs[i].kernels) |
                 (flags & flag_pairs[i].ours ? flag_pairs[i].kernels : 0);
    if (wanted != descriptor->flags)
        descriptor->flags = wanted;
}

/* CPUs stay as they are until the walk ends, or each key could wait for one to go or come. */
void descriptor_walk_set_key(struct descriptor_walk *walk, bool is_on)
{
#ifdef CONFIG_JUMP_LABEL
    struct static_key *key = &((struct _ddebug *)walk->place)->key.dd_key_false.key;
    if (is_on == static_key_enabled(key))
        return;
    if (!walk->holds_cpus)
        cpus_read_lock();
    walk->holds_cpus = true;
    if (is_on)
        static_key_enable_cpuslocked(key);
    else
        static_key_disable_cpuslocked(key);
#endif
}
