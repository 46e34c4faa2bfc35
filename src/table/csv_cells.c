#include <stdlib.h>

#include "table/bounds.h"
#include "table/csv.h"
#include "table/decimal.h"
#include "table/notes.h"
#include "table/plain_cells.h"

static bool fail(Worker *worker, RowFault kind, int64_t row, int64_t fields) {
    worker->fault = (Fault){kind, row, fields};
    return false;
}

/* The worker's number for a spelling in a column; -1 when out of memory. */
static int32_t spelling_code(Worker *worker, int32_t column, Cell cell) {
    size_t size = sizeof column + cell.text.length;
    if (size > worker->key_capacity) {
        free(worker->key);
        worker->key = malloc(2 * size);
        worker->key_capacity = worker->key ? 2 * size : 0;
        if (!worker->key) return -1;
    }
    memcpy(worker->key, &column, sizeof column);
    Span text = cell_unescape(cell, worker->key + sizeof column);
    return dictionary_add(&worker->spellings, worker->key, sizeof column + text.length);
}

/* With no mark proven, 1.234 has a decimal point, except in the semicolon files of the countries
 * that write decimal commas. */
static Numeral read_numeral(const Csv *csv, Span text) {
    Numeral numeral = numeral_read(text, csv->decimal);
    if (csv->decimal != DECIMAL_AUTO || csv->stream->syntax.delimiter == ';') return numeral;
    if (numeral.mark == DECIMAL_COMMA) numeral.kind = NUMERAL_OTHER_MARK;
    if (numeral.kind == NUMERAL_AMBIGUOUS && !memchr(text.text, ',', text.length))
        numeral.kind = NUMERAL_NUMBER;
    return numeral;
}

/* False when out of memory. */
static bool read_number(const Csv *csv, Worker *worker, int32_t column, int64_t row, Span text,
                        int mark) {
    double *value = &csv->destinations[column].numbers[row - csv->table.rows];
    const char *end = text.text + text.length;
    if (text.length && decimal_scan(text.text, end, mark, ' ', value) == end &&
        !is_missing_number(csv->missing, *value))
        return true;

    Tally *tally = &worker->tallies[column];
    Numeral numeral = read_numeral(csv, text);
    bool number = numeral.kind == NUMERAL_NUMBER;
    if (is_missing(csv->missing, text) ||
        (number && is_missing_number(csv->missing, numeral.value))) {
        *value = NAN;
        tally->missing++;
        tally->empty |= !text.length;
        return !text.length || spelling_code(worker, column, (Cell){.text = text}) >= 0;
    }
    *value = number ? numeral.value : NAN;
    tally->words += numeral.kind == NUMERAL_WORD;
    tally->percents += numeral.percent;
    tally->currencies |= numeral.currency;
    if (number) return true;
    if (csv->table.columns[column].want == WANT_NUMBERS) *value = truth_value(text);
    OddCell *first = isnan(*value) ? &tally->first_odd : &tally->first_truth;
    if (first->text) return true;
    *first = (OddCell){row, arena_span(&worker->arena, text.text, text.length), numeral.kind};
    return !worker->arena.failed;
}

/* Any cell at all. False at a fault. */
static bool read_cell(const Csv *csv, Worker *worker, int32_t column, int64_t row, Cell cell,
                      int mark) {
    const Destination *destination = &csv->destinations[column];
    if (cell.text.length > MAX_CELL_BYTES) return fail(worker, ROW_LONG_CELL, row, column);
    if (cell.trailing && has_line_end(cell.text)) return fail(worker, ROW_OPEN_QUOTE, row, column);
    if (!column && is_total_label(span_trim(cell.text))) {
        worker->totals++;
        worker->last_total = row;
    }
    int64_t place = row - csv->table.rows;
    bool stored = true;
    if (destination->typed) {
        char *copy = NEW(&worker->arena, char, (int64_t)cell.text.length);
        if (copy) destination->typed[place] = cell_unescape(cell, copy);
        stored = copy;
    }
    if (destination->codes) {
        destination->codes[place] = spelling_code(worker, column, cell);
        stored &= destination->codes[place] >= 0;
    } else if (destination->numbers) {
        /* An odd cell is kept as a C string, which a zero byte would cut short. */
        if (memchr(cell.text.text, 0, cell.text.length))
            return fail(worker, ROW_ZERO_BYTE, row, column);
        stored &= read_number(csv, worker, column, row, span_trim(cell.text), mark);
    }
    return stored || fail(worker, ROW_NO_MEMORY, row, column);
}

static bool check_row_end(const Csv *csv, Worker *worker, int64_t row, int64_t fields,
                          CellScanner *cells) {
    bool sound = fields == csv->table.column_count;
    for (Cell cell; cells_next(cells, &cell); fields++) sound &= !span_trim(cell.text).length;
    return (sound && fields <= csv->most_fields) || fail(worker, ROW_WIDTH, row, fields);
}

void csv_read_rows(const Csv *csv, Worker *worker, const Row *rows, int64_t count,
                   int64_t first_row) {
    char delimiter = csv->stream->syntax.delimiter;
    int mark = csv->decimal == DECIMAL_COMMA ? ',' : '.';
    if (csv->decimal == DECIMAL_AUTO && delimiter == ';') mark = NO_MARK;
    PlainCells plain;
    plain_cells_open(&plain, csv->plain, mark == delimiter ? NO_MARK : mark);
    int32_t width = csv->table.column_count;

    for (int64_t row = first_row; row < first_row + count; row++) {
        CellScanner cells = cells_in(rows[row - first_row].text, csv->stream->syntax);
        int32_t column = 0;
        for (Cell cell;; column++) {
            if (csv->plain[column])
                column = plain_cells_read(&plain, column, row - csv->table.rows, &cells);
            if (column == width || !cells_next(&cells, &cell)) break;
            if (!read_cell(csv, worker, column, row, cell, mark)) return;
        }
        bool ended = column == width && cells.at > cells.end;
        if (!ended && !check_row_end(csv, worker, row, column, &cells)) return;
    }
}
