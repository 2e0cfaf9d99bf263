/* A Windows program or DLL, as it would lie in memory. Its bytes are untrusted. */
#ifndef WAKE_TOOL_SOURCES_PE_IMAGE_H
#define WAKE_TOOL_SOURCES_PE_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pe_image {
    const unsigned char *bytes;
    size_t size;
    uint64_t base;                 /* the address that its pointers assume */
    const unsigned char *sections; /* their table */
    size_t section_count;
};

/* The part of a section that the file holds. */
struct pe_section {
    uint64_t address;
    const unsigned char *bytes;
    size_t size;
    bool is_data, is_cut;
};

bool pe_recognise(const unsigned char *head, size_t length);
/* For bytes that pe_recognise takes. Returns why they cannot be used, or NULL. */
const char *pe_image_read(struct pe_image *image, const void *bytes, size_t size);
struct pe_section pe_section_at(const struct pe_image *image, size_t index);
/* NULL unless the file holds all of it. */
const char *pe_string_at(const struct pe_image *image, uint64_t address);

#endif
