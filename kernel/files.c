#include "kernel/files.h"

#include <linux/mm.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "kernel/interface.h"
#include "kernel/memory.h"
#include "kernel/printed.h"
#include "kernel/switches.h"
#include "lib/rules/list.h"

enum { REQUEST_SIZE_MAX = SZ_16M };

static struct proc_dir_entry *folder;

static int open_as_root(struct inode *inode, struct file *file)
{
    return capable(CAP_SYS_ADMIN) ? 0 : -EPERM;
}

/* The module must stay while anybody reads memory that its unloading would overwrite. */
static int open_trace(struct inode *inode, struct file *file)
{
    int error = open_as_root(inode, file);
    return !error && trace_memory_is_lent() && !try_module_get(THIS_MODULE) ? -ENODEV : error;
}

static int close_trace(struct inode *inode, struct file *file)
{
    if (trace_memory_is_lent())
        module_put(THIS_MODULE);
    return 0;
}

static ssize_t read_trace(struct file *file, char __user *to, size_t size, loff_t *position)
{
    const struct wake_image *image = &trace_memory.image;
    return simple_read_from_buffer(to, size, position, image->header, image->first_size);
}

static int map_trace(struct file *file, struct vm_area_struct *area)
{
    if (!trace_memory.address)
        return remap_vmalloc_range(area, trace_memory.image.header, area->vm_pgoff);
    return vm_iomap_memory(area, trace_memory.address, trace_memory.image.first_size);
}

static ssize_t take_request(struct file *file, const char __user *from, size_t size,
                            loff_t *position)
{
    if (size < sizeof(struct kernel_request) || size > REQUEST_SIZE_MAX)
        return -EINVAL;
    struct kernel_request *request = vmemdup_user(from, size);
    if (IS_ERR(request))
        return PTR_ERR(request);
    struct wake_rules batch = {0};
    int error = wake_rules_load(&batch, request + 1, size - sizeof *request);
    batch.reset = request->reset;
    if (!error)
        error = switches_follow_change(&batch);
    wake_rules_free(&batch);
    kvfree(request);
    return error ? error : (ssize_t)size;
}

static ssize_t read_previous(struct file *file, char __user *to, size_t size, loff_t *position)
{
    return simple_read_from_buffer(to, size, position, trace_memory.previous,
                                   trace_memory.previous_size);
}

static int map_previous(struct file *file, struct vm_area_struct *area)
{
    return remap_vmalloc_range(area, trace_memory.previous, area->vm_pgoff);
}

static int map_printed(struct file *file, struct vm_area_struct *area)
{
    return remap_vmalloc_range(area, printed_lines, area->vm_pgoff);
}

static bool add_file(const char *path, umode_t mode, const struct proc_ops *operations, size_t size)
{
    struct proc_dir_entry *file = proc_create(kbasename(path), mode, folder, operations);
    if (file)
        proc_set_size(file, (loff_t)size);
    return file;
}

int files_start(void)
{
    static const struct proc_ops trace = {.proc_open = open_trace,
                                          .proc_release = close_trace,
                                          .proc_read = read_trace,
                                          .proc_write = take_request,
                                          .proc_mmap = map_trace,
                                          .proc_lseek = default_llseek};
    static const struct proc_ops previous = {.proc_open = open_as_root,
                                             .proc_read = read_previous,
                                             .proc_mmap = map_previous,
                                             .proc_lseek = default_llseek};
    static const struct proc_ops printed = {
        .proc_open = open_as_root, .proc_mmap = map_printed, .proc_lseek = default_llseek};
    folder = proc_mkdir("wakelog", NULL);
    if (folder && add_file(KERNEL_PRINTED_PATH, 0400, &printed, sizeof *printed_lines) &&
        add_file(KERNEL_TRACE_PATH, 0600, &trace, trace_memory.image.first_size) &&
        (!trace_memory.previous ||
         add_file(KERNEL_PREVIOUS_PATH, 0400, &previous, trace_memory.previous_size)))
        return 0;
    return -ENOMEM;
}

void files_stop(void)
{
    proc_remove(folder);
}
