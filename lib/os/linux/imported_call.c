#include "lib/os/linux/imported_call.h"

#include "lib/os/linux/dynamic_names.h"

static bool object_binds_at_once(const struct dl_phdr_info *object)
{
    return wake_dynamic_value(object, DT_FLAGS) & DF_BIND_NOW ||
           wake_dynamic_value(object, DT_FLAGS_1) & DF_1_NOW;
}

/* NULL if calls of it do not go through a slot. */
static const uintptr_t *slot_of_import(const struct dl_phdr_info *object, const char *name)
{
    const char *table = wake_dynamic_address(object, DT_JMPREL);
    const ElfW(Sym) *symbols = wake_dynamic_address(object, DT_SYMTAB);
    const char *names = wake_dynamic_names_of(object).start;
    size_t size = table && symbols && names ? wake_dynamic_value(object, DT_PLTRELSZ) : 0;
    size_t step =
        wake_dynamic_value(object, DT_PLTREL) == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    for (size_t at = 0; at < size; at += step) {
        const ElfW(Rel) *entry = (const void *)(table + at);
        size_t symbol = entry->r_info >> (sizeof entry->r_info == 8 ? 32 : 8);
        if (strcmp(names + symbols[symbol].st_name, name) == 0)
            return (const uintptr_t *)(object->dlpi_addr + entry->r_offset);
    }
    return NULL;
}

void wake_imported_call_add(struct wake_imported_call *call, const struct dl_phdr_info *program,
                            const char *name)
{
    const uintptr_t *slot =
        program && !object_binds_at_once(program) ? slot_of_import(program, name) : NULL;
    /* An unbound slot leads back into the program. LD_BIND_NOW and musl leave none so. */
    if (!slot || !wake_object_holds(program, *slot)) {
        call->is_hidden = true;
        return;
    }
    call->unbound = *slot;
    call->slot = slot;
}

bool wake_imported_call_may_have_run(const struct wake_imported_call *call)
{
    const uintptr_t *slot = call->slot;
    return call->is_hidden || (slot && __atomic_load_n(slot, __ATOMIC_RELAXED) != call->unbound);
}
