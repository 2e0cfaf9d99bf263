/* A driver that takes packets on /dev/demo. The packet "boom" panics the kernel. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "packet.h"

static ssize_t demo_write(struct file *file, const char __user *bytes, size_t size, loff_t *offset)
{
    struct packet packet;

    if (size != sizeof packet) {
        WAKE_WARN("a write of %zu bytes is no packet", size);
        return -EINVAL;
    }
    if (copy_from_user(&packet, bytes, sizeof packet))
        return -EFAULT;
    if (packet_check(&packet))
        return -EBADMSG;
    WAKE_DEBUG("accepted \"%.*s\"", packet.length, packet.body);
    if (packet.length == strlen("boom") && memcmp(packet.body, "boom", packet.length) == 0)
        panic("demo: asked to crash");
    return size;
}

static const struct file_operations operations = {.owner = THIS_MODULE, .write = demo_write};
static struct miscdevice device = {
    .minor = MISC_DYNAMIC_MINOR, .name = "demo", .fops = &operations};

static int __init demo_start(void)
{
    WAKE_INFO("ready on /dev/%s", device.name);
    return misc_register(&device);
}

static void __exit demo_stop(void)
{
    misc_deregister(&device);
}

module_init(demo_start);
module_exit(demo_stop);
MODULE_DESCRIPTION("wakelog example");
MODULE_LICENSE("Dual MIT/GPL");
