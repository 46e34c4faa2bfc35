#include "table/data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "table/bounds.h"
#include "table/convert.h"
#include "table/level_order.h"
#include "table/levels.h"

#define MISUSE(error, ...) FAIL_INTO(error, ODDS_BAD_USAGE, __VA_ARGS__)
#define NO_MEMORY(error) FAIL_INTO(error, ODDS_NO_MEMORY, "out of memory")

struct odds_data {
    Arena arena; /* once it has failed, the data takes no more columns and cannot be read */
    const char *path;
    Table table;
    int64_t column_capacity;
    void *owned;
    void (*release)(void *owned);
};

const char *data_path(const odds_data *data) {
    return data->path;
}

const Table *data_table(const odds_data *data) {
    return data->arena.failed ? NULL : &data->table;
}

void data_adopt(odds_data *data, void *owned, void (*release)(void *owned)) {
    data->owned = owned;
    data->release = release;
}

int64_t odds_data_row_count(const odds_data *data) {
    return data ? data->table.rows : 0;
}

int64_t odds_data_column_count(const odds_data *data) {
    return data ? data->table.column_count : 0;
}

const char *odds_data_column_name(const odds_data *data, int64_t column) {
    bool there = column >= 0 && column < odds_data_column_count(data);
    return there ? data->table.columns[column].name : NULL;
}

static odds_status succeed(odds_error *error) {
    if (error) error->status = ODDS_OK, error->message[0] = 0;
    return ODDS_OK;
}

odds_status odds_data_new(int64_t rows, odds_data **data, odds_error *error) {
    if (!data) return MISUSE(error, "there is no place for the data: it is NULL");
    *data = NULL;
    if (rows < 0) return MISUSE(error, "a table cannot have %lld rows", (long long)rows);
    *data = calloc(1, sizeof **data);
    if (!*data) return NO_MEMORY(error);
    (*data)->table = (Table){.layout = {.file = "the data", .format = "memory"}, .rows = rows};
    return succeed(error);
}

odds_status odds_data_from_file(const char *path, odds_data **data, odds_error *error) {
    if (data) *data = NULL;
    if (!path) return MISUSE(error, "the path of the data is NULL");
    TRY(odds_data_new(0, data, error));
    (*data)->path = arena_text(&(*data)->arena, path);
    if ((*data)->path) return ODDS_OK;
    odds_data_free(*data);
    *data = NULL;
    return NO_MEMORY(error);
}

void odds_data_free(odds_data *data) {
    if (!data) return;
    if (data->release) data->release(data->owned);
    free(data->table.columns);
    name_index_free(&data->table.names);
    arena_free(&data->arena);
    free(data);
}

static odds_status check_addition(const odds_data *data, const char *const *names, int64_t count,
                                  odds_error *error) {
    if (!data || data->path) return MISUSE(error, "columns are added to data from odds_data_new");
    if (data->arena.failed) return NO_MEMORY(error);
    if (count < 0 || count > INT32_MAX - 1 - data->table.column_count)
        return MISUSE(error, "a table cannot take %lld columns", (long long)count);
    for (int64_t j = 0; names && j < count; j++)
        if (names[j] && !span_is_utf8(span_of(names[j])))
            return MISUSE(error, "the column name '%s' is not UTF-8", EXCERPT(names[j]));
    return ODDS_OK;
}

/* Appends `count` copies of `pattern`, each `step` bytes further into its values. */
static odds_status append(odds_data *data, const char *const *names, int64_t count, Column pattern,
                          int64_t step, odds_error *error) {
    Table *table = &data->table;
    if (table->column_count + count > data->column_capacity) {
        int64_t capacity = 2 * data->column_capacity + count;
        Column *columns = realloc(table->columns, (size_t)capacity * sizeof *columns);
        if (!columns) return NO_MEMORY(error);
        table->columns = columns;
        data->column_capacity = capacity;
    }
    for (int64_t j = 0; j < count; j++) {
        Column column = pattern;
        if (pattern.values) column.values = (const char *)pattern.values + j * step;
        column.name = names && names[j] ? text_clean(&data->arena, span_of(names[j]))
                                        : numbered_name(&data->arena, 'c', table->column_count + 1);
        if (!column.name || !name_index_add(&table->names, column.name)) data->arena.failed = true;
        if (data->arena.failed) return NO_MEMORY(error);
        table->columns[table->column_count++] = column;
    }
    table->layout.header |= names && count && names[0];
    return succeed(error);
}

odds_status data_add_column(odds_data *data, const char *name, Column column, odds_error *error) {
    TRY(check_addition(data, &name, 1, error));
    return append(data, &name, 1, column, 0, error);
}

odds_status odds_data_add_matrix(odds_data *data, const char *const *names, int64_t columns,
                                 const void *values, odds_type type, int64_t row_stride,
                                 int64_t column_stride, odds_error *error) {
    TRY(check_addition(data, names, columns, error));
    if (type != ODDS_FLOAT64 && type != ODDS_FLOAT32)
        return MISUSE(error, "%d is no odds_type", (int)type);
    if (!values && columns && data->table.rows) return MISUSE(error, "the values are NULL");
    Column pattern = {.kind = COLUMN_NUMBERS,
                      .missing = -1,
                      .values = values,
                      .stride = row_stride,
                      .single = type == ODDS_FLOAT32};
    int64_t size = pattern.single ? sizeof(float) : sizeof(double);
    return append(data, names, columns, pattern, column_stride * size, error);
}

odds_status odds_data_add_numbers(odds_data *data, const char *name, const double *values,
                                  odds_error *error) {
    return odds_data_add_matrix(data, &name, 1, values, ODDS_FLOAT64, 1, 0, error);
}

odds_status odds_data_add_fixed_point(odds_data *data, const char *name, const void *values,
                                      int width, int decimals, const uint8_t *missing,
                                      odds_error *error) {
    TRY(check_addition(data, &name, 1, error));
    if (width != 4 && width != 8 && width != 16 && width != WIDEST_FIXED_POINT)
        return MISUSE(error, "an integer has 4, 8, 16 or 32 bytes, not %d", width);
    if (decimals < -MOST_DECIMALS || decimals > MOST_DECIMALS)
        return MISUSE(error, "a number takes %d to %d decimals, not %d", -MOST_DECIMALS,
                      MOST_DECIMALS, decimals);
    if (!values && data->table.rows) return MISUSE(error, "the values are NULL");
    Column column = column_of_fixed_point(&data->arena, data->table.rows,
                                          (FixedPoint){values, width, decimals}, missing);
    if (data->arena.failed) return NO_MEMORY(error);
    return append(data, &name, 1, column, 0, error);
}

static odds_status check_levels(int64_t rows, const int32_t *codes, const char *const *levels,
                                int64_t count, odds_error *error) {
    if (count < 0 || count > MAX_LEVELS)
        return MISUSE(error, "a column takes 0 to %d levels, not %lld", MAX_LEVELS,
                      (long long)count);
    if ((!codes && rows) || (!levels && count))
        return MISUSE(error, "the codes or the levels are NULL");
    for (int64_t k = 0; k < count; k++)
        if (!levels[k] || !span_is_utf8(span_of(levels[k])))
            return MISUSE(error, "level %lld is %s", (long long)k,
                          levels[k] ? "not UTF-8" : "NULL");
    for (int64_t row = 0; row < rows; row++)
        if (codes[row] >= count)
            return MISUSE(error, "row %lld has the code %d, but there are only %lld levels",
                          (long long)row + 1, codes[row], (long long)count);
    return ODDS_OK;
}

static odds_status add_levels(odds_data *data, const char *name, const int32_t *codes,
                              const char *const *levels, int64_t level_count, bool ordered,
                              odds_error *error) {
    TRY(check_addition(data, &name, 1, error));
    TRY(check_levels(data->table.rows, codes, levels, level_count, error));
    Column column = {.codes = codes, .levels = levels, .level_count = (int32_t)level_count};
    LevelOrders orders = {0};
    for (int64_t k = 0; ordered && k < level_count; k++)
        level_orders_add(&orders, span_of(levels[k]));
    column.order = level_orders_merge(&data->arena, &orders);
    column_tidy_levels(&data->arena, data->table.rows, &(MissingList){0}, &column);
    if (data->arena.failed) return NO_MEMORY(error);
    return append(data, &name, 1, column, 0, error);
}

odds_status odds_data_add_levels(odds_data *data, const char *name, const int32_t *codes,
                                 const char *const *levels, int64_t level_count,
                                 odds_error *error) {
    return add_levels(data, name, codes, levels, level_count, false, error);
}

odds_status odds_data_add_ordered_levels(odds_data *data, const char *name, const int32_t *codes,
                                         const char *const *levels, int64_t level_count,
                                         odds_error *error) {
    return add_levels(data, name, codes, levels, level_count, true, error);
}

static odds_status check_sparse(int64_t rows, const SparseRows *sparse, odds_error *error) {
    const int64_t *starts = sparse->starts;
    if (!starts || (starts[rows] > starts[0] && (!sparse->indices || !sparse->values)))
        return MISUSE(error, "an array of the sparse rows is NULL");
    for (int64_t row = 0; row < rows; row++)
        if (starts[row] < 0 || starts[row + 1] < starts[row])
            return MISUSE(error, "the starts of the sparse rows do not rise at row %lld",
                          (long long)row + 1);
    for (int64_t row = 0; row < rows; row++) {
        int32_t previous = -1;
        for (int64_t k = starts[row]; k < starts[row + 1]; previous = sparse->indices[k++]) {
            if (sparse->indices[k] <= previous || sparse->indices[k] >= sparse->column_count)
                return MISUSE(error, "row %lld: the sparse index %d is out of order or of range",
                              (long long)row + 1, sparse->indices[k]);
            if (!isfinite(sparse->values[k]))
                return FAIL_INTO(error, ODDS_BAD_DATA,
                                 "row %lld, sparse index %d: a sparse value cannot be NaN or "
                                 "infinite",
                                 (long long)row + 1, sparse->indices[k]);
        }
    }
    return ODDS_OK;
}

odds_status odds_data_add_sparse(odds_data *data, const char *const *names, int64_t columns,
                                 const int64_t *starts, const int32_t *indices,
                                 const double *values, odds_error *error) {
    TRY(check_addition(data, names, columns, error));
    Table *table = &data->table;
    if (table->sparse.column_count) return MISUSE(error, "a table takes one sparse block");
    SparseRows sparse = {table->column_count, (int32_t)columns, starts, indices, values};
    TRY(check_sparse(table->rows, &sparse, error));
    TRY(append(data, names, columns, (Column){.kind = COLUMN_SPARSE}, 0, error));
    table->sparse = sparse;
    return ODDS_OK;
}
