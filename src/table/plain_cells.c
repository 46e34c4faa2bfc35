#include "table/plain_cells.h"

#include "kernel/fetch.h"
#include "table/decimal.h"
#include "table/stream.h"

_Static_assert((int)ROW_PADDING >= (int)DECIMALS_READ_PAST, "the kernel reads past a row's end");

/* The kernel costs the same for every cell, so it pays only on runs of several that are not short,
 * and while it can read most of them. */
enum { SHORTEST_RUN = 8, CELLS_A_MISS = 4 };

/* A row is written to more columns than the processor follows by itself. */
enum { ROWS_AHEAD = 16 };

void plain_cells_open(PlainCells *plain, double *const *columns, int mark) {
    *plain = (PlainCells){columns, mark, .kernel = kernels()->decimals ? kernels() : NULL};
}

/* Returns the start of the next cell, or NULL if this one is no plain number. */
static inline const char *read_one(const char *at, const char *end, int mark, char delimiter,
                                   double *value) {
    const char *stop = decimal_scan(at, end, mark, delimiter, value);
    return stop && (*stop == delimiter || stop == end) ? stop + 1 : NULL;
}

/* Apart from its caller, the loop has the registers to itself. */
__attribute__((noinline)) static int32_t read_one_by_one(double *const *columns, int32_t column,
                                                         int64_t place, int mark,
                                                         CellScanner *cells) {
    const char *at = cells->at, *end = cells->end;
    const char delimiter = cells->delimiter;
    for (; columns[column] && at < end; column++) {
        const char *next = read_one(at, end, mark, delimiter, &columns[column][place]);
        if (!next) break;
        at = next;
    }
    cells->at = at;
    return column;
}

/* False after a quoted cell that held a delimiter, as the kernel knows nothing of quotes. */
static bool is_ahead(const PlainCells *plain, int32_t column, const char *at) {
    int32_t index = column - plain->first_column;
    return index >= 0 && index < plain->ahead.count &&
           plain->text + plain->ahead.starts[index] == at;
}

static bool read_ahead(PlainCells *plain, int32_t column, const CellScanner *cells) {
    if (CELLS_A_MISS * plain->misses > plain->cells ||
        plain->bytes < plain->kernel->decimals_pay_from * plain->cells)
        plain->kernel = NULL;
    int run = 0;
    while (run < MOST_DECIMALS_AT_ONCE && plain->columns[column + run]) run++;
    if (!plain->kernel || run < SHORTEST_RUN) return false;

    char mark = (char)(plain->mark == NO_MARK ? cells->delimiter : plain->mark); /* in no cell */
    Decimals *ahead = &plain->ahead;
    plain->kernel->decimals(cells->at, (int32_t)(cells->end - cells->at), cells->delimiter, mark,
                            run, ahead);
    plain->text = cells->at;
    plain->first_column = column;
    plain->cells += ahead->count;
    plain->bytes += ahead->starts[ahead->count];
    return true;
}

int32_t plain_cells_read(PlainCells *plain, int32_t column, int64_t place, CellScanner *cells) {
    const Decimals *ahead = &plain->ahead;
    while (plain->columns[column] && cells->at < cells->end) {
        if (!plain->kernel ||
            !(is_ahead(plain, column, cells->at) || read_ahead(plain, column, cells)))
            return read_one_by_one(plain->columns, column, place, plain->mark, cells);

        double *const *columns = plain->columns + plain->first_column;
        int32_t index = column - plain->first_column;
        for (; index < ahead->count && !isnan(ahead->values[index]); index++) {
            fetch(&columns[index][place], ROWS_AHEAD);
            columns[index][place] = ahead->values[index];
        }
        column = plain->first_column + index;
        cells->at = plain->text + ahead->starts[index];
        if (index == ahead->count) continue;

        plain->misses++;
        const char *next =
            read_one(cells->at, cells->end, plain->mark, cells->delimiter, &columns[index][place]);
        if (!next) break;
        cells->at = next;
        column++;
    }
    return column;
}
