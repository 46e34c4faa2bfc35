#include "linalg/product.h"

#include "base/parallel.h"

enum { BAND = 96, DEPTH = 96, WIDTH = 512 };

typedef struct {
    const Product *whole;
    bool lower;
} Bands;

static int at_most(int count, int most) {
    return count < most ? count : most;
}

static bool is_all_zeros(const Product *block) {
    const double *a = block->a;
    for (int i = 0; i < block->rows; i++)
        for (int k = 0; k < block->depth; k++)
            if (a[i * block->a_row + k * block->a_depth] != 0) return false;
    return true;
}

/* The last band first, which is the longest of a triangle. */
static void multiply_band(void *context, int64_t task, int worker) {
    (void)worker;
    const Bands *bands = context;
    const Product *whole = bands->whole;
    int first = ((whole->rows - 1) / BAND - (int)task) * BAND;
    int width = bands->lower ? at_most(first + BAND, whole->width) : whole->width;
    Product block = *whole;
    block.rows = at_most(whole->rows - first, BAND);
    for (int column = 0; column < width; column += WIDTH) {
        block.width = at_most(width - column, WIDTH);
        block.c = whole->c + first * whole->c_row + column;
        for (int k = 0; k < whole->depth; k += DEPTH) {
            block.depth = at_most(whole->depth - k, DEPTH);
            block.a = (const double *)whole->a + first * whole->a_row + k * whole->a_depth;
            block.b = (const double *)whole->b + k * whole->b_row + column;
            if (!is_all_zeros(&block)) kernels()->multiply(&block);
        }
    }
}

odds_status multiply_matrices(Job *job, const Product *product, bool lower) {
    return parallel_for(job, (product->rows + BAND - 1) / BAND, multiply_band,
                        &(Bands){product, lower});
}
