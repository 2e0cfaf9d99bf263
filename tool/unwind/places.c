#include "tool/unwind/places.h"

#include <dwarf.h>

#include "tool/unwind/names.h"

struct line_row {
    Dwarf_Addr address;
    const char *file;
    int line;
    bool is_statement, is_end;
};

static struct line_row row_at(Dwarf_Lines *lines, size_t index)
{
    Dwarf_Line *line = dwarf_onesrcline(lines, index);
    struct line_row row = {.file = dwarf_linesrc(line, NULL, NULL)};
    dwarf_lineaddr(line, &row.address);
    dwarf_lineno(line, &row.line);
    dwarf_linebeginstatement(line, &row.is_statement);
    dwarf_lineendsequence(line, &row.is_end);
    return row;
}

static size_t rows_up_to(Dwarf_Lines *lines, size_t count, Dwarf_Addr address)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (row_at(lines, middle).address <= address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* As gdb chooses: line 0 is passed over, and of the rows at one address a statement wins. */
static struct line_row choose_row(Dwarf_Lines *lines, size_t count, Dwarf_Addr address)
{
    struct line_row best = {0};
    for (size_t i = rows_up_to(lines, count, address); i-- > 0 && !best.is_statement;) {
        struct line_row row = row_at(lines, i);
        if (row.is_end || (best.line && row.address != best.address))
            break;
        if (row.line && (!best.line || row.is_statement))
            best = row;
    }
    return best;
}

static void set_line(struct call_frame *frame, struct scopes *scopes)
{
    struct stacks *stacks = scopes->module->all->stacks;
    Dwarf_Lines *lines = NULL;
    size_t count = 0;
    if (dwarf_getsrclines(&scopes->unit, &lines, &count) != 0) {
        stacks_add_note(stacks, "the table of lines of %s is damaged: %s",
                        scopes->module->object.path, dwarf_errmsg(-1));
        return;
    }
    struct line_row row = choose_row(lines, count, frame->pc - scopes->bias);
    frame->file = stacks_text(stacks, row.file);
    frame->line = (uint32_t)row.line;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

static void set_line_of_call(struct call_frame *frame, struct scopes *scopes, Dwarf_Die *inlined)
{
    Dwarf_Files *files = NULL;
    const char *file = NULL;
    frame->line = (uint32_t)number_of(inlined, DW_AT_call_line);
    if (frame->line && dwarf_getsrcfiles(&scopes->unit, &files, NULL) == 0)
        file = dwarf_filesrc(files, number_of(inlined, DW_AT_call_file), NULL, NULL);
    frame->file = stacks_text(scopes->module->all->stacks, file);
}

void places_add(struct scope_index *index, uint64_t address, struct thread_stack *stack)
{
    struct stacks *stacks = index->modules->stacks;
    struct call_frame frame = {.pc = address};
    struct scopes scopes;
    scopes_at(index, address, &scopes);
    if (scopes.module) {
        frame.object = stacks_text(stacks, scopes.module->object.path);
        frame.offset = address - scopes.module->object.start;
    }
    if (scopes.module && scopes.has_unit)
        set_line(&frame, &scopes);
    for (size_t i = scopes.count; scopes.module && i > 1; i--) {
        frame.function = function_name(stacks, &scopes.functions[i - 1]);
        frame.kind = FRAME_INLINED;
        *thread_stack_add(stack) = frame;
        set_line_of_call(&frame, &scopes, &scopes.functions[i - 1]);
    }
    frame.function = scopes.count ? function_name(stacks, scopes.functions) : NULL;
    if (!frame.function && scopes.module)
        frame.function = symbol_name(stacks, dwfl_module_addrname(scopes.module->handle, address));
    frame.kind = FRAME_CALL;
    *thread_stack_add(stack) = frame;
}
