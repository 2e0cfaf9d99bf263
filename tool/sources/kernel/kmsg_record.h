/* One record in the text form of /dev/kmsg: "7,341,2732138,-;text", then " KEY=value" lines. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_KMSG_RECORD_H
#define WAKE_TOOL_SOURCES_KERNEL_KMSG_RECORD_H

#include "lib/format/site.h"

struct kmsg_record {
    uint64_t sequence;
    uint64_t stamp_ns; /* on the kernel's own clock */
    uint64_t wall_ns;  /* where the record itself tells; else 0 */
    uint64_t dated_ns; /* where the program that saved it tells; else 0 */
    uint32_t tid;
    bool from_user; /* written to /dev/kmsg by a program */
    const char *text;
    size_t length;
    struct wake_site_info site; /* as far as the record tells */
    bool tagged;                /* it comes from <wakelog/kernel.h> */
    bool was_recorded;          /* by wakelog.ko too */
    bool place_cut;             /* its function's name, or even its file's, may be cut short */
    char module[WAKE_MODULE_MAX];
};

/* Whether `text` opens as a record does. */
bool kmsg_record_recognise(const char *text, uint64_t *sequence);
/* Rewrites `text`, which the record then points into. False if it is no record. */
bool kmsg_record_parse(struct kmsg_record *record, char *text);

/* These fill in a record that comes in another form. The last rewrites `text`. */
void kmsg_record_clear(struct kmsg_record *record);
void kmsg_record_set_priority(struct kmsg_record *record, uint64_t priority);
void kmsg_record_set_message(struct kmsg_record *record, char *text);

#endif
