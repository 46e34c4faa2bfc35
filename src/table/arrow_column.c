#include "table/arrow_column.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "table/arrow_cells.h"
#include "table/bounds.h"
#include "table/convert.h"
#include "table/level_order.h"

enum { ROWS_AT_ONCE = 1 << 16 };

static const char MALFORMED[] = "the Arrow array is malformed; check the program that made it";

typedef struct {
    ArrowColumn *made;
    ArrowType type;
    bool encoded;    /* the cells are indices, */
    ArrowType entry; /* into a dictionary of this type */

    /* The batch at hand, whose own offset and nulls apply to its children too. */
    const struct ArrowArray *batch, *array;
    int64_t first_row;

    double *numbers; /* or else: */
    int32_t *codes;
    Dictionary levels;
    int32_t *entry_codes; /* by entry of the batch's dictionary: its code plus 2, or 0 until met */
    bool ordered;
    LevelOrders orders; /* of the batches' dictionaries */
} Reading;

static bool is_null(const Reading *reading, int64_t row) {
    return reading->type.kind == ARROW_NULLS || arrow_is_null(reading->batch, row) ||
           arrow_is_null(reading->array, reading->batch->offset + row);
}

static bool may_have_nulls(const Reading *reading) {
    const struct ArrowArray *batch = reading->batch, *array = reading->array;
    return reading->type.kind == ARROW_NULLS || (batch->null_count && batch->buffers[0]) ||
           (array->null_count && array->buffers[0]);
}

static int32_t refuse(Reading *reading, int64_t row, const char *fault) {
    if (!reading->made->fault) {
        reading->made->fault = fault;
        reading->made->faulty_row = reading->first_row + row;
    }
    return CODE_MISSING;
}

static void read_numbers(Reading *reading, int64_t first, int64_t end) {
    double *numbers = reading->numbers + reading->first_row;
    if (reading->type.kind != ARROW_NULLS)
        arrow_numbers(reading->type, reading->array, reading->batch->offset + first, end - first,
                      numbers + first);
    if (!may_have_nulls(reading)) return;
    for (int64_t row = first; row < end; row++)
        if (is_null(reading, row)) numbers[row] = NAN;
}

static int32_t code_of_cell(Reading *reading, int64_t row, ArrowType type,
                            const struct ArrowArray *array, int64_t cell) {
    Digits spelling;
    Span text = arrow_text(type, array, cell, &spelling);
    if (!text.text) return refuse(reading, row, MALFORMED);
    if (text.length > MAX_CELL_BYTES)
        return refuse(reading, row, "the cell is past the limit of 16 MB; leave the column out");
    int32_t known = reading->levels.count;
    int32_t code = dictionary_add(&reading->levels, text.text, text.length);
    if (code < 0) reading->made->arena.failed = true;
    if (code != known) return code;
    if (known == MAX_LEVELS)
        return refuse(reading, row, "more than the limit of 20000000 levels; leave the column out");
    if (!span_is_utf8(text))
        return refuse(reading, row, "the text is not UTF-8, or holds a zero byte; correct it");
    return code;
}

static int32_t code_of_index(Reading *reading, int64_t row) {
    const struct ArrowArray *entries = reading->array->dictionary;
    int64_t index = arrow_whole(reading->type, reading->array, reading->batch->offset + row);
    if (index < 0 || index >= entries->length) return refuse(reading, row, MALFORMED);
    int32_t *known = &reading->entry_codes[index];
    if (*known) return *known - 2;
    bool missing = reading->entry.kind == ARROW_NULLS || arrow_is_null(entries, index);
    int32_t code =
        missing ? CODE_MISSING : code_of_cell(reading, row, reading->entry, entries, index);
    *known = code + 2;
    return code;
}

static bool has_failed(const ArrowColumn *made) {
    return made->fault || made->arena.failed;
}

static void read_codes(Reading *reading, int64_t first, int64_t end) {
    int32_t *codes = reading->codes + reading->first_row;
    bool nulls = may_have_nulls(reading);
    for (int64_t row = first; row < end && !has_failed(reading->made); row++) {
        if (nulls && is_null(reading, row)) codes[row] = CODE_MISSING;
        else if (reading->encoded) codes[row] = code_of_index(reading, row);
        else
            codes[row] = code_of_cell(reading, row, reading->type, reading->array,
                                      reading->batch->offset + row);
    }
}

/* An entry that cannot be read is passed over here, and refused if a row has it. */
static void read_order(Reading *reading) {
    const struct ArrowArray *entries = reading->array->dictionary;
    level_orders_begin_list(&reading->orders);
    for (int64_t k = 0; k < entries->length && reading->orders.levels.count < MAX_LEVELS; k++) {
        if (reading->entry.kind == ARROW_NULLS || arrow_is_null(entries, k)) continue;
        Digits spelling;
        Span text = arrow_text(reading->entry, entries, k, &spelling);
        if (text.text && text.length <= MAX_CELL_BYTES && span_is_utf8(text))
            level_orders_add(&reading->orders, text);
    }
}

/* Points the column at the batch's own floats, if they are all there is to it. */
static bool borrow(Reading *reading, int64_t rows) {
    int width = reading->type.width;
    if (reading->encoded || reading->type.kind != ARROW_FLOATS || width < 4) return false;
    if (reading->batch->length != rows || may_have_nulls(reading)) return false;
    const char *values = reading->array->buffers[1];
    if ((uintptr_t)values % (uintptr_t)width) return false;
    reading->made->column.values =
        values + (reading->array->offset + reading->batch->offset) * width;
    reading->made->column.single = width == sizeof(float);
    reading->made->borrowed = true;
    return true;
}

/* False if the column is finished, for good or ill. */
static bool begin_batch(Reading *reading, Arena *work, int64_t rows) {
    const struct ArrowArray *batch = reading->batch, *array = reading->array;
    ArrowColumn *made = reading->made;
    if (!arrow_array_fits(reading->type, array, batch->offset + batch->length) ||
        (reading->encoded && !arrow_array_fits(reading->entry, array->dictionary, 0))) {
        refuse(reading, 0, MALFORMED);
        return false;
    }
    if (borrow(reading, rows)) return false;
    if (made->column.kind == COLUMN_NUMBERS && !reading->numbers)
        made->column.values = reading->numbers = NEW(&made->arena, double, rows);
    if (reading->encoded) reading->entry_codes = NEW(work, int32_t, array->dictionary->length);
    if (reading->ordered) read_order(reading);
    made->arena.failed |= work->failed;
    return !has_failed(made);
}

/* False as begin_batch, or if the job was interrupted. */
static bool read_batch(Job *job, int worker, Reading *reading, int64_t rows) {
    Arena work = {0};
    int64_t length = reading->batch->length;
    bool going = begin_batch(reading, &work, rows);
    for (int64_t first = 0; going && first < length; first += ROWS_AT_ONCE) {
        int64_t end = length - first < ROWS_AT_ONCE ? length : first + ROWS_AT_ONCE;
        if (reading->numbers) read_numbers(reading, first, end);
        if (reading->codes) read_codes(reading, first, end);
        going = !has_failed(reading->made) && !job_interrupted(job, worker);
    }
    arena_free(&work);
    return going;
}

static void finish_levels(Reading *reading, Arena *work, int64_t rows) {
    Column *column = &reading->made->column;
    const char **levels = NEW(work, const char *, reading->levels.count);
    reading->made->arena.failed |= work->failed;
    if (work->failed) return;
    for (int32_t k = 0; k < reading->levels.count; k++) levels[k] = reading->levels.words[k].text;
    *column = (Column){.codes = reading->codes, .levels = levels, .order = column->order};
    column->level_count = reading->levels.count;
    column_tidy_levels(&reading->made->arena, rows, &(MissingList){0}, column);
}

/* Copies the cells in full if the doubles may have lost digits. Unsigned ones get a high word. */
static void keep_digits(Reading *reading, const ArrowBatches *batches, int64_t field) {
    ArrowType type = reading->type;
    if (!arrow_may_be_long(type) ||
        !may_have_lost_digits(reading->numbers, batches->rows, type.decimals))
        return;
    ArrowColumn *made = reading->made;
    int width = type.kind == ARROW_UNSIGNED ? 2 * type.width : type.width;
    char *cells = NEW(&made->arena, char, batches->rows *width), *next = cells;
    for (int64_t b = 0; cells && b < batches->count; b++) {
        const struct ArrowArray *batch = &batches->items[b], *array = batch->children[field];
        const char *source = array->buffers[1];
        source += (array->offset + batch->offset) * type.width;
        for (int64_t row = 0; row < batch->length; row++, next += width)
            memcpy(next, source + row * type.width, (size_t)type.width);
    }
    made->column.exact =
        COPY(&made->arena, FixedPoint, &((FixedPoint){cells, width, type.decimals}), 1);
}

static ColumnKind kind_of(const Reading *reading, const ReadSpec *spec) {
    ArrowKind kind = reading->type.kind;
    if (reading->encoded) {
        bool indices = kind == ARROW_SIGNED || kind == ARROW_UNSIGNED;
        return indices && reading->entry.kind ? COLUMN_TEXT : COLUMN_UNREAD;
    }
    switch (kind) {
    case ARROW_UNREADABLE: return COLUMN_UNREAD;
    case ARROW_BOOLEANS: return spec->numeric_booleans == SWITCH_ON ? COLUMN_NUMBERS : COLUMN_TEXT;
    case ARROW_DATES:
    case ARROW_TIMESTAMPS:
    case ARROW_STRINGS:
    case ARROW_VIEWS: return COLUMN_TEXT;
    default: return COLUMN_NUMBERS;
    }
}

void arrow_column_make(Job *job, int worker, const struct ArrowSchema *schema,
                       const ArrowBatches *batches, int64_t field, ArrowColumn *made) {
    const struct ArrowSchema *own = schema->children[field], *entries = own->dictionary;
    Reading reading = {.made = made, .type = arrow_type(own->format), .encoded = entries};
    if (entries && !entries->dictionary) reading.entry = arrow_type(entries->format);
    reading.ordered = entries && own->flags & ARROW_FLAG_DICTIONARY_ORDERED;
    ColumnKind kind = kind_of(&reading, job->reading);
    if (kind == COLUMN_UNREAD) return;
    made->column = (Column){.kind = kind, .missing = -1, .stride = 1};

    Arena work = {0};
    if (kind == COLUMN_TEXT) reading.codes = NEW(&work, int32_t, batches->rows);
    made->arena.failed |= work.failed;
    bool going = !work.failed;
    for (int64_t b = 0; b < batches->count && going; b++) {
        reading.batch = &batches->items[b];
        reading.array = reading.batch->children[field];
        going = read_batch(job, worker, &reading, batches->rows);
        reading.first_row += reading.batch->length;
    }
    made->column.order = level_orders_merge(&made->arena, &reading.orders);
    if (going && reading.numbers) keep_digits(&reading, batches, field);
    if (going && kind == COLUMN_TEXT) finish_levels(&reading, &work, batches->rows);
    dictionary_free(&reading.levels);
    arena_free(&work);
}
