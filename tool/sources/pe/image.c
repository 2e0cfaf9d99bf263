/* The offsets are those of Microsoft's "PE Format". */
#include "tool/sources/pe/image.h"

#include <string.h>

enum { DOS_HEADER_SIZE = 64, DOS_NEW_HEADER = 60 };
enum { PE_SECTION_COUNT = 6, PE_OPTIONAL_SIZE = 20, PE_OPTIONAL = 24, PE_BASE = 48, PE_LEAST = 56 };
enum { SECTION_ADDRESS = 12, SECTION_FILE_SIZE = 16, SECTION_OFFSET = 20, SECTION_SIZE = 40 };
enum { MAGIC_OF_64_BITS = 0x20b, SECTIONS_MAX = 96 };

static uint64_t number_at(const unsigned char *bytes, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

bool pe_recognise(const unsigned char *head, size_t length)
{
    if (length < DOS_HEADER_SIZE || memcmp(head, "MZ", 2) != 0)
        return false;
    uint64_t header = number_at(head + DOS_NEW_HEADER, 4);
    return header + PE_LEAST <= length && memcmp(head + header, "PE\0", 4) == 0;
}

const char *pe_image_read(struct pe_image *image, const void *bytes, size_t size)
{
    *image = (struct pe_image){.bytes = bytes, .size = size};
    size_t at = (size_t)number_at(image->bytes + DOS_NEW_HEADER, 4);
    const unsigned char *header = image->bytes + at;
    if (number_at(header + PE_OPTIONAL, 2) != MAGIC_OF_64_BITS)
        return "is not for 64-bit Windows, so it lists no sites";
    image->base = number_at(header + PE_BASE, 8);
    image->section_count = (size_t)number_at(header + PE_SECTION_COUNT, 2);
    at += PE_OPTIONAL + (size_t)number_at(header + PE_OPTIONAL_SIZE, 2);
    if (image->section_count > SECTIONS_MAX)
        return "has over 96 sections, which is the limit";
    if (at + image->section_count * SECTION_SIZE > size)
        return "is cut short: its section table is missing";
    image->sections = image->bytes + at;
    return NULL;
}

struct pe_section pe_section_at(const struct pe_image *image, size_t index)
{
    const unsigned char *row = image->sections + index * SECTION_SIZE;
    size_t offset = (size_t)number_at(row + SECTION_OFFSET, 4);
    size_t size = (size_t)number_at(row + SECTION_FILE_SIZE, 4);
    offset = offset < image->size ? offset : image->size;
    bool is_cut = size > image->size - offset;
    return (struct pe_section){
        .address = image->base + number_at(row + SECTION_ADDRESS, 4),
        .bytes = image->bytes + offset,
        .size = is_cut ? image->size - offset : size,
        .is_data = memcmp(row, ".data", sizeof ".data") == 0,
        .is_cut = is_cut,
    };
}

const char *pe_string_at(const struct pe_image *image, uint64_t address)
{
    for (size_t i = 0; i < image->section_count; i++) {
        struct pe_section section = pe_section_at(image, i);
        uint64_t at = address - section.address;
        if (at < section.size && memchr(section.bytes + at, '\0', section.size - (size_t)at))
            return (const char *)section.bytes + at;
    }
    return NULL;
}
