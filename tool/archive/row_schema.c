#include "tool/archive/row_schema.h"

#include <stdlib.h>

#include "lib/printf/conversion.h"

enum { WIDTH_MAX = 256 };

struct cell_list {
    uint8_t kinds[WIDTH_MAX];
    uint32_t count;
};

/* A format with more than fit gets a form that none of its records has. */
static void add_cell(struct cell_list *cells, enum cell_kind kind)
{
    if (cells->count < WIDTH_MAX)
        cells->kinds[cells->count++] = (uint8_t)kind;
}

static void add_conversion(struct cell_list *cells, const struct wake_conversion *conversion)
{
    if (conversion->width == WAKE_FROM_ARGUMENT)
        add_cell(cells, CELL_INT);
    if (conversion->precision == WAKE_FROM_ARGUMENT)
        add_cell(cells, CELL_INT);
    switch (conversion->storage) {
    case WAKE_STORE_INT:
    case WAKE_STORE_ERRNO:
        add_cell(cells, CELL_INT);
        break;
    case WAKE_STORE_LONG:
    case WAKE_STORE_DOUBLE:
        add_cell(cells, CELL_NUMBER);
        break;
    case WAKE_STORE_STRING:
    case WAKE_STORE_TEXT:
        add_cell(cells, CELL_STRING);
        break;
    default:
        break;
    }
}

static struct form *make_form(uint32_t id, const struct cell_list *cells, struct form *next)
{
    struct form *form = must_allocate(1, sizeof *form + cells->count);
    *form = (struct form){.id = id, .width = cells->count, .plain = true, .next = next};
    for (size_t i = 0; i < cells->count; i++) {
        form->kinds[i] = cells->kinds[i];
        if (i < QUICK_CELLS)
            form->signs[i] = UINT64_C(1) << (cells->kinds[i] == CELL_INT ? 31 : 63);
        form->plain &= cells->kinds[i] == CELL_NUMBER || cells->kinds[i] == CELL_INT;
    }
    bool quick = form->plain && form->width <= QUICK_CELLS;
    form->quick_width = quick ? (uint16_t)form->width : UINT16_MAX;
    return form;
}

struct form *forms_of_site(uint32_t id, const struct wake_site_info *site)
{
    struct form *rest = make_form(id, &(struct cell_list){{CELL_NUMBER, CELL_PAYLOAD}, 2}, NULL);
    struct cell_list cells = {{CELL_NUMBER}, 1};
    if (site->kind == WAKE_KIND_SCOPE_) {
        rest = make_form(id, &(struct cell_list){{CELL_NUMBER, CELL_NUMBER}, 2}, rest);
    } else if (site->kind == WAKE_KIND_HEX_) {
        add_cell(&cells, CELL_NUMBER);
        add_cell(&cells, CELL_STRING);
    } else if (site->kind == WAKE_KIND_LOG_) {
        struct wake_conversion conversion;
        for (const char *left = site->format;
             wake_conversion_next(&left, site->traits, &conversion);)
            add_conversion(&cells, &conversion);
    }
    return make_form(id, &cells, rest);
}

uint32_t fixed_width(uint32_t id)
{
    if (id == FORM_NOTICE)
        return NOTICE_WIDTH;
    return id == FORM_RUN ? RUN_WIDTH : CONTEXT_WIDTH;
}

struct form *form_of_no_site(uint32_t id)
{
    struct cell_list cells = {.count = fixed_width(id)};
    if (id == FORM_NOTICE)
        cells.kinds[NOTICE_TEXT] = CELL_STRING;
    return make_form(id, &cells, NULL);
}

void forms_free(struct form *chain)
{
    while (chain) {
        struct form *next = chain->next;
        free(chain);
        chain = next;
    }
}

void group_rows(struct form *const *forms, size_t form_count, const uint32_t *order,
                size_t row_count, uint32_t *rows)
{
    uint32_t earlier_rows = 0, cell = ECHO_MAX;
    for (size_t i = 0; i < form_count; i++) {
        forms[i]->place = earlier_rows;
        earlier_rows += forms[i]->rows;
    }
    for (const uint32_t *end = order + row_count; order < end;) {
        const uint32_t place = *order, width = forms[place]->width;
        uint32_t at = forms[place]->place;
        do {
            rows[at++] = cell;
            cell += width;
        } while (++order < end && *order == place);
        forms[place]->place = at;
    }
}
