#include "design/columns.h"

#include "design/tile.h"

/* A counting sort of the entries, by stored column. Without `rows` it only counts. */
typedef struct {
    int64_t *next;
    int32_t *rows;
    double *values;
} Transposition;

static inline void place_entry(Transposition to, int32_t stored, int64_t row, double value) {
    int64_t at = to.next[stored]++;
    if (!to.rows) return;
    to.rows[at] = (int32_t)row;
    to.values[at] = value;
}

static inline __attribute__((always_inline)) void place_entries(const Design *design,
                                                                Transposition to) {
    const SparseRows sparse = design->sparse;
    const int32_t first = design->first_sparse;
    for (int64_t row = 0; row < design->length; row++) {
        if (!(weight_at(design->weights, row) > 0)) continue;
        for (const CodedColumn *coded = design->coded; coded < design->coded + design->coded_count;
             coded++)
            place_entry(to, coded->stored + coded->codes[row], row,
                        coded->values ? coded->values[row] : 1);
        if (!sparse.column_count) continue;
        for (int64_t k = sparse.starts[row], end = sparse.starts[row + 1]; k < end; k++)
            place_entry(to, first + sparse.indices[k], row, sparse.values ? sparse.values[k] : 1);
    }
}

/* The entries that no term uses go after all the others. */
static odds_status transpose(Job *job, const Design *design, Columns *columns) {
    Arena *arena = &job->scratch;
    int32_t terms = design->terms.count;
    int64_t *starts = NEW(arena, int64_t, terms + 1);
    Transposition to = {.next = NEW(arena, int64_t, design->stored_count)};
    CHECK_MEMORY(job, arena);
    place_entries(design, (Transposition){.next = to.next});
    for (int32_t stored = 0; stored < design->stored_count; stored++)
        if (design->term_at[stored] != NONE) starts[design->term_at[stored] + 1] = to.next[stored];
    for (int32_t j = 0; j < terms; j++) starts[j + 1] += starts[j];
    int64_t total = starts[terms];
    for (int32_t stored = 0; stored < design->stored_count; stored++) {
        int64_t count = to.next[stored];
        int32_t term = design->term_at[stored];
        to.next[stored] = term == NONE ? total : starts[term];
        total += term == NONE ? count : 0;
    }
    columns->starts = starts;
    columns->rows = to.rows = NEW(arena, int32_t, total);
    columns->values = to.values = NEW(arena, double, total);
    if (!to.rows || !to.values) return OUT_OF_MEMORY(job);
    place_entries(design, to);
    for (int32_t j = 0; j < terms; j++) {
        double unit = design->terms.unit[j];
        for (int64_t k = starts[j], end = starts[j + 1]; unit != 1 && k < end; k++)
            to.values[k] /= unit;
    }
    return job_poll(job, false);
}

static inline int64_t cell_of_row(CellSteps steps, int64_t row) {
    return (row >> 3) * steps.eight_rows + (row & 7);
}

static void read_dense(const Design *design, DenseColumn column, double scale, double centre,
                       CellSteps steps, double *restrict cells) {
    const double *plain = column.values;
    int64_t row = 0, length = design->length;
    if (!column.single && !column.has_missing && column.shift == 0)
        for (double *to = cells; row + 8 <= length; row += 8, to += steps.eight_rows)
            for (int i = 0; i < 8; i++) to[i] = plain[(row + i) * column.stride] * scale - centre;
    for (; row < length; row++)
        cells[cell_of_row(steps, row)] = dense_cell(&column, row) * scale - centre;
}

static void read_terms(const Columns *columns, const int32_t *terms, int count,
                       const double *centre, CellSteps steps, double *cells) {
    const DesignColumns *own = (const DesignColumns *)columns;
    const Design *design = own->design;
    for (int k = 0; k < count; k++, cells += steps.term) {
        int32_t j = terms[k];
        double less = centre ? centre[j] : 0;
        if (design->terms.scaled.dense[j]) {
            read_dense(design, design->dense[own->dense_place[j]], 1 / design->terms.unit[j], less,
                       steps, cells);
        } else {
            for (int64_t row = 0; row < design->length; row++)
                cells[cell_of_row(steps, row)] = -less;
            for (int64_t at = columns->starts[j]; at < columns->starts[j + 1]; at++)
                cells[cell_of_row(steps, columns->rows[at])] += columns->values[at];
        }
        for (int64_t row = 0; design->weights && row < design->length; row++)
            if (!(design->weights[row] > 0)) cells[cell_of_row(steps, row)] = 0;
    }
}

typedef struct {
    const double *by_row;
    Lanes lanes;
} Addition;

static void add_tile(void *context, Tile *tile) {
    const Addition *addition = context;
    tile_gradient(tile, addition->by_row + tile->first, lane_at(&addition->lanes, tile->lane));
}

static odds_status add_up(Job *job, const Columns *columns, const double *by_row, double *by_term) {
    const Design *design = ((const DesignColumns *)columns)->design;
    Arena mark = job->scratch;
    int lanes = lanes_for(design, 0, design->stored_count);
    Addition addition = {by_row, lanes_new(&job->scratch, lanes, design->stored_count)};
    CHECK_MEMORY(job, &job->scratch);
    TRY(design_visit(job, design, (TileVisitor){add_tile, &addition, lanes, 0}));
    sums_by_term(design, lanes_merge(&addition.lanes), false, by_term);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

odds_status design_columns(Job *job, const Design *design, DesignColumns *own) {
    *own = (DesignColumns){{design->length, .read = read_terms, .add_up = add_up},
                           design,
                           NEW(&job->scratch, int32_t, design->terms.count)};
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t stored = 0; stored < design->dense_count; stored++)
        own->dense_place[design->term_at[stored]] = stored;
    return transpose(job, design, &own->columns);
}
