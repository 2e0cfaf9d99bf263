/* The control file of each running program, as DIR/PID/control on a FUSE file system. */
#define FUSE_USE_VERSION 31

#include <errno.h>
#include <fuse.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "lib/format/folder.h"
#include "tool/cli/command.h"
#include "tool/cli/selector.h"
#include "tool/explain/fix_commands.h"
#include "tool/model/control_line.h"
#include "tool/sources/trace/trace.h"
#include "tool/system/proc.h"
#include "tool/system/trace_folder.h"
#include "tool/targets/resolve.h"

/* cat and stdio cut longer texts into blocks, and half a rule can be a rule that selects more. */
enum { WRITE_BLOCK = 128 * 1024, MEMBERS_MAX = 4096, PID_TEXT_MAX = 16 };

enum node { NODE_NONE, NODE_ROOT, NODE_PROCESS, NODE_CONTROL };

/* An open control file keeps its program, even if the pid comes to mean another. */
struct control {
    struct targets targets;
    struct wake_buffer listing;
};

static bool open_process(struct targets *targets, const char *pid)
{
    if (!proc_exists(target_word_read(pid).pid) || targets_add(targets, pid) != STATUS_DONE)
        return false;
    targets_drop_ended_parts(targets);
    return target_is_switchable(targets->items[0]);
}

static enum node find_node(const char *path, struct targets *targets)
{
    char pid[PID_TEXT_MAX];
    size_t digits = strspn(++path, "0123456789");
    const char *rest = path + digits;
    if (!*path)
        return NODE_ROOT;
    if (!digits || digits > 9 || *path == '0' || (*rest && strcmp(rest, "/control") != 0))
        return NODE_NONE;
    snprintf(pid, sizeof pid, "%.*s", (int)digits, path);
    if (!open_process(targets, pid))
        return NODE_NONE;
    return *rest ? NODE_CONTROL : NODE_PROCESS;
}

static int get_attributes(const char *path, struct stat *file, struct fuse_file_info *handle)
{
    SCOPED_TARGETS targets = {0};
    enum node node = handle ? NODE_CONTROL : find_node(path, &targets);
    *file = (struct stat){
        .st_mode = node == NODE_CONTROL ? S_IFREG | 0600 : S_IFDIR | 0500,
        .st_nlink = 1,
        .st_uid = geteuid(),
        .st_gid = getegid(),
        .st_blksize = WRITE_BLOCK,
        .st_mtime = time(NULL),
    };
    return node == NODE_NONE ? -ENOENT : 0;
}

static void list_process(void *entries, fuse_fill_dir_t fill, uint32_t pid)
{
    SCOPED_TARGETS targets = {0};
    char name[PID_TEXT_MAX];
    snprintf(name, sizeof name, "%" PRIu32, pid);
    if (open_process(&targets, name))
        fill(entries, name, NULL, 0, 0);
}

/* A daemon's trace bears the pid of a parent that is gone, so the other members count too. */
static void list_members(void *entries, fuse_fill_dir_t fill, struct target *trace)
{
    uint32_t members[MEMBERS_MAX];
    size_t count = trace->kind == &trace_kind ? trace_members(trace, members, MEMBERS_MAX) : 0;
    list_process(entries, fill, trace->program.pid);
    for (size_t i = 0; i < count && i < MEMBERS_MAX; i++)
        if (members[i] != trace->program.pid)
            list_process(entries, fill, members[i]);
}

static int read_folder(const char *path, void *entries, fuse_fill_dir_t fill, off_t offset,
                       struct fuse_file_info *handle, enum fuse_readdir_flags flags)
{
    SCOPED_TARGETS running = {0};
    (void)offset, (void)handle, (void)flags;
    fill(entries, ".", NULL, 0, 0);
    fill(entries, "..", NULL, 0, 0);
    if (strcmp(path, "/") != 0)
        return fill(entries, "control", NULL, 0, 0) ? -ENOMEM : 0;
    if (targets_add_folder(&running, true) != STATUS_DONE)
        return -EIO;
    for (size_t i = 0; i < running.count; i++)
        list_members(entries, fill, running.items[i]);
    return 0;
}

static struct control *control_of(const struct fuse_file_info *handle)
{
    return (struct control *)(uintptr_t)handle->fh;
}

static int close_control(const char *path, struct fuse_file_info *handle)
{
    struct control *control = control_of(handle);
    (void)path;
    targets_close(&control->targets);
    wake_buffer_free(&control->listing);
    free(control);
    return 0;
}

static int open_control(const char *path, struct fuse_file_info *handle)
{
    struct control *control = must_allocate(1, sizeof *control);
    handle->fh = (uintptr_t)control;
    handle->direct_io = true; /* it has no size, like the kernel's */
    if (find_node(path, &control->targets) == NODE_CONTROL)
        return 0;
    close_control(path, handle);
    return -ENOENT;
}

static bool list_sites(struct control *control)
{
    struct site_list list;
    control->listing.length = 0;
    if (target_sites(control->targets.items[0], &list) != STATUS_DONE)
        return false;
    wake_buffer_add_text(&control->listing, CONTROL_HEADER "\n");
    for (size_t i = 0; i < list.count; i++)
        control_line_write(&control->listing, &list.sites[i]->info, list.sites[i]->flags);
    return !control->listing.failed;
}

static int read_control(const char *path, char *bytes, size_t size, off_t offset,
                        struct fuse_file_info *handle)
{
    struct control *control = control_of(handle);
    (void)path;
    if ((offset == 0 || !control->listing.length) && !list_sites(control))
        return -EIO;
    if ((size_t)offset >= control->listing.length)
        return 0;
    size_t left = control->listing.length - (size_t)offset;
    size = size < left ? size : left;
    memcpy(bytes, control->listing.data + offset, size);
    return (int)size;
}

/* As in the kernel each write is a batch, and one that matches nothing succeeds. */
static int write_control(const char *path, const char *bytes, size_t size, off_t offset,
                         struct fuse_file_info *handle)
{
    struct target *target = control_of(handle)->targets.items[0];
    WAKE_SCOPED_BUFFER text = {0};
    WAKE_SCOPED_RULES batch = {0};
    struct wake_rule_error error;
    (void)path, (void)offset;
    if (size >= WRITE_BLOCK)
        return -E2BIG;
    wake_buffer_add(&text, bytes, strnlen(bytes, size));
    while (text.length && text.data[text.length - 1] == '\n')
        text.length--;
    const char *rules = wake_buffer_text(&text);
    int result = wake_rules_parse(&batch, rules, text.length, WAKE_ORIGIN_COMMAND, &error);
    if (result < 0) {
        report_bad_rule(NULL, rules, text.length, &error);
        return result;
    }
    if (target->kind == &trace_kind && !trace_is_running(target))
        return -ESRCH;
    char notice[256];
    snprintf(notice, sizeof notice, "mount: %.240s", rules);
    const struct change change = {.batch = &batch, .text = notice};
    if (!wake_rules_change_nothing(&batch) && target->kind->change(target, &change) != STATUS_DONE)
        return -EIO;
    return (int)size;
}

/* The shell's > asks for this. */
static int truncate_control(const char *path, off_t size, struct fuse_file_info *handle)
{
    (void)path, (void)size, (void)handle;
    return 0;
}

static void *configure(struct fuse_conn_info *connection, struct fuse_config *config)
{
    (void)connection;
    config->entry_timeout = config->attr_timeout = 0; /* programs come and go */
    return NULL;
}

static enum status check_mount_point(const char *typed, char folder[PATH_MAX])
{
    struct stat file;
    if (!realpath(typed, folder) || stat(folder, &file) != 0)
        return report(STATUS_REFUSED, "cannot mount on %s: %s", typed, strerror(errno));
    if (!S_ISDIR(file.st_mode))
        return report(STATUS_REFUSED, "cannot mount on %s: %s", typed, strerror(ENOTDIR));

    char traces[PATH_MAX], real[PATH_MAX];
    int fd = wake_folder_open(traces, false);
    if (fd >= 0)
        close(fd);
    const char *place = realpath(traces, real) ? real : traces;
    size_t length = strlen(folder);
    if (strncmp(place, folder, length) == 0 && (length == 1 || strchr("/", place[length])))
        return report(STATUS_REFUSED, "cannot mount on %s: that would hide the traces in %s", typed,
                      traces);
    /* The server leaves the current folder. */
    if (named_trace_folder())
        setenv("WAKELOG_DIR", traces, 1);
    return STATUS_DONE;
}

static enum status serve(struct fuse *fuse, const char *folder, bool foreground)
{
    if (fuse_mount(fuse, folder) != 0)
        return report(STATUS_REFUSED,
                      "cannot mount on %s; that needs /dev/fuse, and root or the "
                      "fusermount3 of the package fuse3",
                      folder);
    struct fuse_session *session = fuse_get_session(fuse);
    bool served = fuse_daemonize(foreground) == 0 && fuse_set_signal_handlers(session) == 0;
    if (served) {
        served = fuse_loop(fuse) >= 0;
        fuse_remove_signal_handlers(session);
    }
    fuse_unmount(fuse);
    return served ? STATUS_DONE : report(STATUS_REFUSED, "cannot serve %s", folder);
}

static int run(const struct arguments *arguments)
{
    static const struct fuse_operations operations = {
        .init = configure,
        .getattr = get_attributes,
        .readdir = read_folder,
        .open = open_control,
        .release = close_control,
        .read = read_control,
        .write = write_control,
        .truncate = truncate_control,
    };
    char folder[PATH_MAX];
    enum status status = check_mount_point(arguments->operands[0], folder);
    if (status != STATUS_DONE)
        return (int)status;

    char name[] = "wakelog", options[] = "-ofsname=wakelog,subtype=wakelog";
    char *words[] = {name, options, NULL};
    struct fuse_args fuse_arguments = FUSE_ARGS_INIT(2, words);
    struct fuse *fuse = fuse_new(&fuse_arguments, &operations, sizeof operations, NULL);
    fuse_opt_free_args(&fuse_arguments);
    if (!fuse)
        return (int)report(STATUS_REFUSED, "cannot start libfuse");
    status = serve(fuse, folder, option_given(arguments, "foreground"));
    fuse_destroy(fuse);
    return (int)status;
}

const struct command mount_command = {
    .name = "mount",
    .operands = "DIR",
    .summary = "offer DIR/PID/control for cat and echo, as the kernel's debugfs does",
    .details = "DIR gets a folder for each of your running programs, named by its pid. Reading\n"
               "the file control in it lists the sites. Each write is one batch of rules, of\n"
               "less than 128 KiB. A bad rule fails the write with EINVAL and changes nothing. A\n"
               "rule that matches nothing succeeds, and is kept for code that loads later.\n"
               "\n"
               "The command returns once DIR is ready, and serves it in the background until\n"
               "it is unmounted. Only you can enter it.\n"
               "\n"
               "Examples:\n"
               "  wakelog mount ~/wake\n"
               "  grep port.c ~/wake/4711/control\n"
               "  echo -n 'file port.c line 358 +p' > ~/wake/4711/control\n"
               "  fusermount3 -u ~/wake\n",
    .options =
        (const struct command_option[]){
            {"foreground", 'f', NULL, "stay in the foreground, and say why a write was refused"},
            {0},
        },
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
