/* A tile's products with a matrix that has `width` numbers for each stored column. */
#include <string.h>

#include "family/classes.h"

static const double NEVER = -1e30; /* the score of a class that takes no part */

double *class_weights_by_stored(Arena *arena, const ClassRows *own, const double *theta) {
    const Design *design = &own->design;
    int64_t width = own->width, scores = own->family.scores;
    double *w = NEW(arena, double, design->stored_count *width);
    if (!w) return NULL;
    double *intercepts = w + design->dense_count * width;
    for (int32_t stored = 0; stored < design->stored_count; stored++) {
        int32_t term = design->term_at[stored];
        if (term == NONE) continue;
        const double *from = theta + term * scores;
        double inverse_unit = 1 / design->terms.unit[term], centre = own->centre[term];
        for (int k = 0; k < scores; k++) w[stored * width + k] += from[k] * inverse_unit;
        for (int k = 0; centre != 0 && k < scores; k++) intercepts[k] -= from[k] * centre;
    }
    for (int k = own->present.scores; k < width; k++) intercepts[k] = NEVER;
    return w;
}

ClassTile *class_tiles_new(Arena *arena, const ClassRows *own, int workers) {
    const Design *design = &own->design;
    int64_t rows = design->tile_rows,
            entries = design->coded_count + design->sparse.column_count + 16;
    ClassTile *tiles = NEW(arena, ClassTile, workers);
    for (int k = 0; tiles && k < workers; k++)
        tiles[k] = (ClassTile){own,
                               .z = NEW(arena, double, rows * own->width),
                               .slopes = NEW(arena, double, rows * own->width),
                               .packed = NEW(arena, double, rows * design->dense_count),
                               .stored = NEW(arena, int32_t, entries),
                               .values = NEW(arena, double, entries)};
    return tiles;
}

void class_tile_load(ClassTile *at, const Tile *tile) {
    const Cells *cells = &tile->cells;
    at->tile = tile;
    at->x = cells->by_row ? cells->by_row : at->packed;
    at->stride = cells->by_row ? cells->stride : cells->width;
    for (int j = 0; !cells->by_row && j < cells->width; j++)
        for (int i = 0; i < tile->rows; i++)
            at->packed[i * at->stride + j] = cells->by_column[j][i];
    for (int i = 0; i < tile->rows; i++) {
        int32_t rank = at->own->rank[(int)tile->outcomes[i]];
        at->ranks[i] = rank == NONE ? 0 : rank;
    }
}

int32_t class_tile_entries(const ClassTile *at, int i) {
    const Design *design = &at->own->design;
    const SparseRows *sparse = &design->sparse;
    int64_t row = at->tile->first + i;
    int32_t count = 0;
    for (const CodedColumn *coded = design->coded; count < design->coded_count; coded++) {
        at->stored[count] = coded->stored + coded->codes[row];
        at->values[count++] = coded->values ? coded->values[row] : 1;
    }
    if (!sparse->column_count) return count;
    for (int64_t k = sparse->starts[row]; k < sparse->starts[row + 1]; k++) {
        at->stored[count] = design->first_sparse + sparse->indices[k];
        at->values[count++] = sparse->values ? sparse->values[k] : 1;
    }
    return count;
}

void class_tile_scores(const ClassTile *at, const double *w, double *z) {
    const Tile *tile = at->tile;
    int width = at->own->width, dense = tile->cells.width;
    for (int i = 0; i < tile->rows; i++) {
        memcpy(z + i * width, w + (int64_t)dense * width, (size_t)width * sizeof *z);
        for (int32_t k = 0, count = class_tile_entries(at, i); k < count; k++)
            tile->kernel->add_scaled(width, at->values[k], w + (int64_t)at->stored[k] * width,
                                     z + i * width);
    }
    if (dense)
        tile->kernel->multiply(
            &(Product){tile->rows, dense, width, at->x, at->stride, 1, w, width, z, width});
}

void class_tile_gather(const ClassTile *at, const double *factors, bool squared, double *sums) {
    const Tile *tile = at->tile;
    int width = at->own->width, dense = tile->cells.width;
    for (int i = 0; squared && i < tile->rows; i++)
        for (int j = 0; j < dense; j++)
            at->packed[i * dense + j] = at->x[i * at->stride + j] * at->x[i * at->stride + j];
    const double *x = squared ? at->packed : at->x, one = 1;
    tile->kernel->multiply(&(Product){dense, tile->rows, width, x, 1, squared ? dense : at->stride,
                                      factors, width, sums, width});
    tile->kernel->multiply(&(Product){1, tile->rows, width, &one, 0, 0, factors, width,
                                      sums + (int64_t)dense * width, width});
    for (int i = 0; i < tile->rows; i++) {
        if (!(weight_at(tile->weights, i) > 0)) continue;
        for (int32_t k = 0, count = class_tile_entries(at, i); k < count; k++)
            tile->kernel->add_scaled(width, at->values[k] * (squared ? at->values[k] : 1),
                                     factors + i * width, sums + (int64_t)at->stored[k] * width);
    }
}
