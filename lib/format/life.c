#include "lib/format/life.h"

#include <string.h>

#include "lib/os/clock.h"
#include "lib/os/file.h"
#include "lib/os/process.h"

_Static_assert(offsetof(struct wake_file_head, extra) == sizeof(struct wake_header),
               "as in the file");

bool wake_file_head_read(int fd, struct wake_file_head *head)
{
    struct wake_identity *identity = &head->header.identity;
    memset(head, 0, sizeof *head);
    if (wake_file_read_at(fd, head, sizeof *head, 0) <= 0 || !wake_is_trace_magic(identity->magic))
        return false;
    if (identity->version != WAKE_TRACE_VERSION)
        memset(&head->extra, 0, sizeof head->extra);
    identity->name[sizeof identity->name - 1] = '\0';
    identity->host[sizeof identity->host - 1] = '\0';
    identity->executable[sizeof identity->executable - 1] = '\0';
    return true;
}

void *wake_life_begin(struct wake_image *image, int fd)
{
    struct wake_life_sign *sign = &wake_extra(image)->life_sign;
    struct wake_file_status status = {0};
    wake_file_status(fd, &status);
    sign->device = status.device;
    sign->inode = status.inode;
    if (wake_file_lock(fd) == 0 && wake_mapping_keeps_lock(fd)) {
        sign->kind = WAKE_SIGN_LOCK;
        return NULL;
    }
    void *page = wake_token_make(image->header->identity.id, &sign->token);
    sign->token_namespace = wake_token_namespace();
    sign->kind = page ? WAKE_SIGN_TOKEN : WAKE_SIGN_NONE;
    return page;
}

/* 0 for an id that is unknown. */
static uint64_t life_boot_number(const uint8_t id[WAKE_BOOT_ID_SIZE])
{
    uint64_t number = 0;
    memcpy(&number, id, sizeof number);
    return number;
}

static uint64_t life_this_boot(void)
{
    static _Atomic uint64_t number;
    if (!number) {
        uint8_t id[WAKE_BOOT_ID_SIZE] = {0};
        wake_boot_id(id);
        number = life_boot_number(id);
    }
    return number;
}

static bool life_is_on_this_host(const struct wake_identity *identity)
{
    char host[sizeof identity->host] = "";
    wake_host_name(host, sizeof host);
    return strncmp(host, identity->host, sizeof host) == 0;
}

static enum wake_life life_by_sign(int fd, const struct wake_identity *identity,
                                   const struct wake_header_extra *extra, enum wake_life lock)
{
    const struct wake_life_sign *sign = &extra->life_sign;
    struct wake_file_status status;
    if (!wake_file_status(fd, &status) || status.inode != sign->inode)
        return WAKE_LIFE_UNKNOWN;
    /* A disk may come back from a reboot under another number. */
    uint64_t boot_id = life_boot_number(extra->boot_id);
    if (boot_id && life_this_boot() && boot_id != life_this_boot())
        return life_is_on_this_host(identity) ? WAKE_LIFE_ENDED : WAKE_LIFE_UNKNOWN;
    if (status.device != sign->device)
        return WAKE_LIFE_UNKNOWN;
    if (sign->kind == WAKE_SIGN_TOKEN && sign->token_namespace == wake_token_namespace())
        return wake_token_state(identity->id, sign->token);
    return sign->kind == WAKE_SIGN_LOCK ? lock : WAKE_LIFE_UNKNOWN;
}

enum wake_life wake_life_of(int fd, const struct wake_identity *identity,
                            const struct wake_header_extra *extra)
{
    enum wake_life lock = fd < 0 ? WAKE_LIFE_ENDED : wake_file_lock_state(fd);
    /* Format 1 has the lock alone, and cannot tell a copy. */
    if (lock == WAKE_LIFE_RUNNING || identity->version != WAKE_TRACE_VERSION)
        return lock;
    if (identity->pid_namespace == WAKE_WINDOWS_NAMESPACE && wake_windows_lock_is_seen(fd))
        return WAKE_LIFE_RUNNING;
    enum wake_life life = fd < 0 ? WAKE_LIFE_UNKNOWN : life_by_sign(fd, identity, extra, lock);
    bool is_marked = !extra->unended || extra->thinned_bytes;
    return life == WAKE_LIFE_UNKNOWN && is_marked ? WAKE_LIFE_ENDED : life;
}

enum wake_life wake_file_life(int fd)
{
    struct wake_file_head head;
    return wake_file_head_read(fd, &head) ? wake_life_of(fd, &head.header.identity, &head.extra)
                                          : WAKE_LIFE_UNKNOWN;
}

struct wake_present wake_present_now(void)
{
    uint64_t wall_ns = wake_wall_ns();
    uint64_t uptime = wake_boot_ns();
    /* A machine with no battery believes that it is 1970. */
    wall_ns = wall_ns > uptime ? wall_ns : uptime;
    return (struct wake_present){wall_ns - uptime, wall_ns};
}

static uint64_t life_place_in_time(const struct wake_file_head *head,
                                   const struct wake_present *present, uint64_t uptime,
                                   uint64_t wall_ns)
{
    if (uptime && life_boot_number(head->extra.boot_id) == life_this_boot())
        return present->boot_wall_ns + uptime;
    /* Wine and WSL run beside another system, under the same name but with a boot of their own. */
    bool is_of_earlier_boot = uptime && life_is_on_this_host(&head->header.identity) &&
                              head->header.identity.pid_namespace != WAKE_WINDOWS_NAMESPACE;
    uint64_t latest = is_of_earlier_boot ? present->boot_wall_ns : present->wall_ns;
    return wall_ns < latest ? wall_ns : latest;
}

uint64_t wake_started_at(const struct wake_file_head *head, const struct wake_present *present)
{
    return life_place_in_time(head, present, head->extra.start_uptime,
                              head->header.identity.start_ns);
}

uint64_t wake_active_at(const struct wake_file_head *head, const struct wake_present *present)
{
    uint64_t started = wake_started_at(head, present);
    uint64_t active =
        life_place_in_time(head, present, head->extra.active_uptime, head->header.active_ns);
    return active > started ? active : started;
}
