#include "tool/archive/row_schema.h"

#include <stdlib.h>

#include "lib/printf/type_list.h"

enum { WIDTH_MAX = 256 };

struct cell_list {
    uint8_t kinds[WIDTH_MAX];
    uint32_t count;
};

/* A site with more arguments than fit gets a schema that none of its records has. */
static void add_cell(struct cell_list *cells, enum cell_kind kind)
{
    if (cells->count < WIDTH_MAX)
        cells->kinds[cells->count++] = (uint8_t)kind;
}

static void add_argument(struct cell_list *cells, enum wake_storage storage, bool is_packed)
{
    bool half_is_free = is_packed && cells->kinds[cells->count - 1] == CELL_INT;
    if (storage == WAKE_STORE_INT)
        add_cell(cells, half_is_free ? CELL_HIGH : CELL_INT);
    else if (storage == WAKE_STORE_WORD)
        add_cell(cells, CELL_NUMBER);
    else if (storage != WAKE_STORE_NOTHING)
        add_cell(cells, CELL_STRING);
}

void schema_plan_quick_cells(struct row_schema *schema)
{
    uint16_t words = 1;
    for (size_t i = 1; i < QUICK_CELLS; i++) {
        enum cell_kind kind = i < schema->width ? schema->kinds[i] : CELL_NUMBER;
        uint32_t offset = 8U * words - (kind == CELL_HIGH ? 4 : 0);
        schema->quick[i] = kind == CELL_NUMBER
                               ? (struct quick_cell){UINT64_MAX, 0, offset}
                               : (struct quick_cell){UINT32_MAX, UINT32_C(1) << 31, offset};
        if (i < schema->width && kind != CELL_HIGH)
            words++;
    }
    schema->quick_width = schema->plain && schema->width <= QUICK_CELLS ? words : UINT16_MAX;
}

static struct row_schema *make_schema(uint32_t id, const struct cell_list *cells,
                                      struct row_schema *next)
{
    struct row_schema *schema = must_allocate(1, sizeof *schema + cells->count);
    *schema = (struct row_schema){.id = id, .width = cells->count, .plain = true, .next = next};
    for (size_t i = 0; i < cells->count; i++) {
        schema->kinds[i] = cells->kinds[i];
        schema->plain &= cells->kinds[i] != CELL_STRING && cells->kinds[i] != CELL_PAYLOAD;
    }
    schema_plan_quick_cells(schema);
    return schema;
}

struct row_schema *schemas_of_site(uint32_t id, const struct wake_site_info *site)
{
    struct row_schema *rest =
        make_schema(id, &(struct cell_list){{CELL_NUMBER, CELL_PAYLOAD}, 2}, NULL);
    if (site->kind == WAKE_KIND_SCOPE_)
        rest = make_schema(id, &(struct cell_list){{CELL_NUMBER, CELL_NUMBER}, 2}, rest);
    struct cell_list cells = {{CELL_NUMBER}, 1};
    struct wake_type_list types = wake_site_types(site);
    for (struct wake_parameter next; wake_next_type(&types, &next);)
        add_argument(&cells, wake_type_info(next.type)->storage, site->traits & WAKE_TRAIT_PACKED);
    return make_schema(id, &cells, rest);
}

static uint32_t fixed_width(uint32_t id)
{
    if (id == SCHEMA_NOTICE)
        return NOTICE_WIDTH;
    return id == SCHEMA_RUN ? RUN_WIDTH : CONTEXT_WIDTH;
}

bool fits_fixed_schema(uint32_t id, uint32_t width)
{
    if (id == SCHEMA_NOTICE)
        return width >= NOTICE_FROM_NS && width <= NOTICE_COST;
    return width >= (id == SCHEMA_RUN ? RUN_LOST + 1 : CONTEXT_WIDTH) && width <= RUN_COST;
}

struct row_schema *schema_of_meta(uint32_t id, size_t words)
{
    if (words > META_WIDTH_MAX)
        return make_schema(id, &(struct cell_list){{CELL_NUMBER, CELL_PAYLOAD}, 2}, NULL);
    return make_schema(id, &(struct cell_list){.count = (uint32_t)words}, NULL);
}

struct row_schema *schema_of_no_site(uint32_t id)
{
    struct cell_list cells = {.count = fixed_width(id)};
    if (id == SCHEMA_NOTICE)
        cells.kinds[NOTICE_TEXT] = CELL_STRING;
    return make_schema(id, &cells, NULL);
}

void schemas_free(struct row_schema *chain)
{
    while (chain) {
        struct row_schema *next = chain->next;
        free(chain);
        chain = next;
    }
}

void group_rows(struct row_schema *const *schemas, size_t schema_count, const uint32_t *order,
                size_t row_count, uint32_t *rows)
{
    uint32_t earlier_rows = 0, cell = BACK_REFERENCE_MAX;
    for (size_t i = 0; i < schema_count; i++) {
        schemas[i]->place = earlier_rows;
        earlier_rows += schemas[i]->rows;
    }
    for (const uint32_t *end = order + row_count; order < end;) {
        const uint32_t place = *order, width = schemas[place]->width;
        uint32_t at = schemas[place]->place;
        do {
            rows[at++] = cell;
            cell += width;
        } while (++order < end && *order == place);
        schemas[place]->place = at;
    }
}
