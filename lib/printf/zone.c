/* Zone files are as in RFC 8536, version 2 or later. */
#include "lib/printf/zone.h"

#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/os/file.h"
#include "lib/os/process.h"
#include "lib/os/system.h"

enum { ZONE_FILE_MAX = 64 * 1024, ZONE_HEADER_SIZE = 44, ZONE_TYPE_SIZE = 6 };

static uint64_t big_endian_at(const char *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[i];
    return value;
}

/* A file has two: one with times of 4 bytes, then one with times of 8. */
struct zone_block {
    const char *times, *end;
    size_t change_count, type_count;
};

static bool find_zone_block(struct zone_block *block, const char *header, const char *end,
                            size_t time_size)
{
    if (end - header < ZONE_HEADER_SIZE || memcmp(header, "TZif", 4) != 0)
        return false;
    /* For each count in the header, the bytes of one of the things that it counts. */
    const size_t sizes[] = {1, 1, time_size + 4, time_size + 1, ZONE_TYPE_SIZE, 1};
    uint64_t size = ZONE_HEADER_SIZE;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        size += sizes[i] * big_endian_at(header + 20 + 4 * i, 4);
    if (size > (uint64_t)(end - header))
        return false;
    *block = (struct zone_block){header + ZONE_HEADER_SIZE, header + size,
                                 (size_t)big_endian_at(header + 32, 4),
                                 (size_t)big_endian_at(header + 36, 4)};
    return block->type_count > 0;
}

static bool take_zone_changes(struct wake_zone *zone, const struct zone_block *block)
{
    size_t count = block->change_count;
    const char *indexes = block->times + 8 * count, *types = indexes + count;
    zone->first_offset = (int32_t)big_endian_at(types, 4);
    for (size_t i = count > WAKE_ZONE_CHANGES_MAX ? count - WAKE_ZONE_CHANGES_MAX : 0; i < count;
         i++) {
        size_t type = (unsigned char)indexes[i];
        if (type >= block->type_count)
            return false;
        zone->times[zone->count] = (int64_t)big_endian_at(block->times + 8 * i, 8);
        zone->offsets[zone->count++] = (int32_t)big_endian_at(types + ZONE_TYPE_SIZE * type, 4);
    }
    return true;
}

static bool parse_zone_file(struct wake_zone *zone, struct wake_buffer *file)
{
    const char *bytes = wake_buffer_text(file), *end = bytes + file->length;
    struct zone_block block;
    if (file->failed || !find_zone_block(&block, bytes, end, 4) ||
        !find_zone_block(&block, block.end, end, 8) || !take_zone_changes(zone, &block))
        return false;
    zone->has_rule = *block.end == '\n' && wake_zone_rule_parse(&zone->rule, block.end + 1);
    return true;
}

static bool load_zone_file(struct wake_zone *zone, const char *folder, const char *name)
{
    WAKE_SCOPED_BUFFER buffer = {0};
    if (*name != '/') {
        wake_buffer_add_text(&buffer, folder && *folder ? folder : WAKE_ZONE_FOLDER);
        wake_buffer_add_char(&buffer, '/');
    }
    wake_buffer_add_text(&buffer, name);
    int fd = wake_file_open(wake_buffer_text(&buffer));
    if (fd < 0)
        return false;
    buffer.length = 0;
    char *room = wake_buffer_reserve(&buffer, ZONE_FILE_MAX);
    int64_t size = room ? wake_file_read_at(fd, room, ZONE_FILE_MAX, 0) : 0;
    wake_file_close(fd);
    buffer.length = size > 0 ? (size_t)size : 0;
    return parse_zone_file(zone, &buffer);
}

bool wake_zone_load(struct wake_zone *zone)
{
    const char *name = wake_process_is_set_id() ? NULL : getenv("TZ");
    memset(zone, 0, sizeof *zone);
    char rule[WAKE_ZONE_RULE_SIZE];
    if (!name && wake_system_zone_rule(rule))
        return zone->has_rule = wake_zone_rule_parse(&zone->rule, rule);
    if (!name)
        return load_zone_file(zone, NULL, WAKE_LOCAL_ZONE_FILE);
    name += *name == ':';
    if (!*name || load_zone_file(zone, getenv("TZDIR"), name))
        return true;
    memset(zone, 0, sizeof *zone);
    zone->has_rule = wake_zone_rule_parse(&zone->rule, name);
    return zone->has_rule;
}

int32_t wake_zone_offset(const struct wake_zone *zone, int64_t seconds_since_1970)
{
    size_t passed = zone->count;
    while (passed > 0 && zone->times[passed - 1] > seconds_since_1970)
        passed--;
    if (passed == zone->count && zone->has_rule)
        return wake_zone_rule_offset(&zone->rule, seconds_since_1970);
    return passed ? zone->offsets[passed - 1] : zone->first_offset;
}
