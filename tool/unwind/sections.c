#include "tool/unwind/sections.h"

#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>

struct named_section section_named(Elf *elf, const char *name)
{
    size_t names = 0;
    GElf_Shdr head;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *its =
            gelf_getshdr(section, &head) ? elf_strptr(elf, names, head.sh_name) : NULL;
        if (!its || strcmp(its, name) != 0)
            continue;
        if (head.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0)
            break;
        const Elf_Data *data = elf_getdata(section, NULL);
        if (data && data->d_buf)
            return (struct named_section){name, {.next = data->d_buf, .left = data->d_size}};
    }
    return (struct named_section){.name = name};
}

struct file_maker {
    int fd;
    uint64_t size;
    bool failed;
    struct wake_buffer names, heads;
};

/* Returns where they lie. */
static uint64_t append(struct file_maker *maker, const void *bytes, size_t size)
{
    uint64_t offset = (maker->size + 7) & ~UINT64_C(7);
    maker->failed |= size && pwrite(maker->fd, bytes, size, (off_t)offset) != (ssize_t)size;
    maker->size = offset + size;
    return offset;
}

static void add_section(struct file_maker *maker, uint32_t type, struct named_section section)
{
    Elf64_Shdr head = {.sh_name = (Elf64_Word)maker->names.length,
                       .sh_type = type,
                       .sh_offset = append(maker, section.bytes.next, section.bytes.left),
                       .sh_size = section.bytes.left};
    put_text(&maker->names, section.name);
    put_bytes(&maker->heads, &head, sizeof head);
}

int sections_make_file(const struct named_section *sections, size_t count)
{
    struct file_maker maker = {.fd = memfd_create("dwarf", MFD_CLOEXEC),
                               .size = sizeof(Elf64_Ehdr)};
    add_section(&maker, SHT_NULL, (struct named_section){.name = ""});
    for (size_t i = 0; i < count; i++)
        add_section(&maker, SHT_PROGBITS, sections[i]);
    Elf64_Shdr names = {.sh_type = SHT_STRTAB,
                        .sh_offset = append(&maker, maker.names.data, maker.names.length),
                        .sh_size = maker.names.length};
    put_bytes(&maker.heads, &names, sizeof names);
    Elf64_Ehdr head = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_version = EV_CURRENT,
        .e_shoff = append(&maker, maker.heads.data, maker.heads.length),
        .e_shentsize = sizeof names,
        .e_shnum = (Elf64_Half)(count + 2),
        .e_shstrndx = (Elf64_Half)(count + 1),
    };
    maker.size = 0;
    append(&maker, &head, sizeof head);
    wake_buffer_free(&maker.names);
    wake_buffer_free(&maker.heads);
    if (maker.failed && maker.fd >= 0)
        close(maker.fd);
    return maker.failed ? -1 : maker.fd;
}
