/*
 * A walk over dynamic debug's descriptors. It holds dynamic debug's own lock, so meanwhile none of
 * them goes away, and no write to the control file changes one.
 */
#ifndef WAKE_KERNEL_DESCRIPTORS_H
#define WAKE_KERNEL_DESCRIPTORS_H

#include <linux/dynamic_debug.h>
#include <linux/seq_file.h>

struct descriptor_walk {
    struct seq_file file;
    loff_t position;
    void *place;
    bool holds_cpus;
    uint64_t state[16]; /* dynamic debug's, which takes two words */
};

/* 0 or a negative errno, with the cause in the log. */
int descriptors_start(void);

void descriptor_walk_begin(struct descriptor_walk *walk);
/* NULL after the last. */
struct _ddebug *descriptor_walk_next(struct descriptor_walk *walk);
void descriptor_walk_end(struct descriptor_walk *walk);

/* The kernel's class of the walk's descriptor, for kfree; NULL if there is no memory. */
char *descriptor_walk_class(struct descriptor_walk *walk);

/* These speak in enum wake_flag, and leave other flags as they are. */
unsigned descriptor_flags(const struct _ddebug *descriptor);
void descriptor_set_flags(struct _ddebug *descriptor, unsigned flags);

/* Whether the code of the walk's descriptor is to run, whatever its flags say. */
void descriptor_walk_set_key(struct descriptor_walk *walk, bool is_on);

#endif
