/* A Windows program or DLL that is not running: its sites, with the flags they start with. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "lib/format/listing.h"
#include "tool/model/program_file.h"
#include "tool/sources/pe/image.h"

extern const struct target_kind pe_kind;

/* A struct wake_listing_ of 64-bit Windows, whatever CPU reads it. */
struct stored_listing {
    uint64_t mark, self;
    uint64_t format, file, func, module, class_name, signature;
    int32_t line, bytes, options;
    uint32_t count;
};

_Static_assert(sizeof(void *) != sizeof(uint64_t) || offsetof(struct stored_listing, count) ==
                                                         offsetof(struct wake_listing_, wake_count),
               "as in wakelog/abi.h");

/* As the runtime gives it. */
static const char *with_slashes(struct wake_buffer *out, const char *path)
{
    for (; *path; path++)
        wake_buffer_add_char(out, (char)(*path == '\\' ? '/' : *path));
    return wake_buffer_text(out);
}

static bool add_sites(struct program_file *binary, const struct wake_listing_ *listing)
{
    char room[256];
    WAKE_SCOPED_BUFFER file = WAKE_BUFFER_IN(room);
    for (uint32_t index = 0; index < listing->wake_count; index++) {
        struct wake_site_info site;
        struct wake_site_names names;
        wake_listing_info(listing, index, 0, &site);
        if (site.level > WAKE_LEVEL_TRACE || site.kind > WAKE_KIND_TEXT_)
            return false;
        bool is_removed = site.kind == WAKE_KIND_REMOVED_;
        file.length = 0;
        site.file = with_slashes(&file, is_removed ? site.format : site.file);
        site.format = is_removed ? site.file : site.format;
        wake_site_complete(&site, &names);
        site_table_intern(&binary->sites, &site, binary->path);
    }
    return true;
}

static bool add_listing(struct program_file *binary, const struct pe_image *image,
                        const struct stored_listing *stored)
{
    struct wake_listing_ listing = {
        .wake_format = pe_string_at(image, stored->format),
        .wake_file = pe_string_at(image, stored->file),
        .wake_func = pe_string_at(image, stored->func),
        .wake_module = pe_string_at(image, stored->module),
        .wake_class = stored->class_name ? pe_string_at(image, stored->class_name) : "",
        .wake_signature = pe_string_at(image, stored->signature),
        .wake_line = stored->line,
        .wake_bytes = stored->bytes,
        .wake_options = stored->options,
        .wake_count = stored->count,
    };
    return listing.wake_format && listing.wake_file && listing.wake_func && listing.wake_module &&
           listing.wake_class && listing.wake_signature && add_sites(binary, &listing);
}

/* Other data holds no mark that its own address follows. */
static void search_data(struct program_file *binary, const struct pe_image *image,
                        struct pe_section data)
{
    struct stored_listing stored;
    if (data.is_cut)
        report_damage(&binary->target, "its sites lie beyond its end");
    for (size_t at = 0; at + sizeof stored <= data.size; at += sizeof stored.mark) {
        memcpy(&stored, data.bytes + at, sizeof stored);
        if (stored.mark == WAKE_LISTING_MARK_ && stored.self == data.address + at &&
            !add_listing(binary, image, &stored))
            report_damage(&binary->target, "the site at offset %zu makes no sense",
                          (size_t)(data.bytes - image->bytes) + at);
    }
}

static const char *read_sites(struct program_file *binary, int fd)
{
    struct stat file;
    struct pe_image image;
    size_t size = fstat(fd, &file) == 0 ? (size_t)file.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    if (bytes == MAP_FAILED)
        return strerror(errno);
    const char *problem =
        pe_recognise(bytes, size) ? pe_image_read(&image, bytes, size) : "its PE header is damaged";
    for (size_t i = 0; !problem && i < image.section_count; i++)
        if (pe_section_at(&image, i).is_data)
            search_data(binary, &image, pe_section_at(&image, i));
    munmap(bytes, size);
    return problem;
}

static enum status open_binary(const char *path, int fd, struct target **target)
{
    return program_file_open(&pe_kind, read_sites, path, fd, target);
}

const struct target_kind pe_kind = {
    .noun = "a Windows program or DLL",
    .recognise = pe_recognise,
    .size_max = UINT64_C(8) << 30,
    .open = open_binary,
    .close = program_file_close,
    .sites = program_file_sites,
};
