/* Summarises the columns from a census of the shards. */
#include <math.h>

#include "shards/driver.h"
#include "table/levels.h"

static odds_status choose_dense(Job *job, Table *table, void *frame) {
    table->rows = 0;
    TRY(frame_choose(job, table, frame));
    for (int32_t j = 0; j < table->column_count; j++) table->columns[j].may_stay_sparse = false;
    return ODDS_OK;
}

static Use use_of(const ModelFrame *frame, int32_t j) {
    if (j == frame->outcome_columns.target) return USE_TARGET;
    if (j == frame->outcome_columns.weights) return USE_WEIGHTS;
    if (j == frame->fold_column) return USE_FOLDS;
    return frame->specs[j].role ? USE_NONE : USE_FEATURE;
}

/* The driver's kind of a column holds in every shard. */
static void describe_columns(Driver *driver) {
    const Table *table = driver->backend.frame.table;
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        Want settled = column->kind == COLUMN_TEXT ? WANT_TEXT : WANT_NUMBERS;
        driver->reading.columns[j] = (ShardColumn){
            column->name, use_of(&driver->backend.frame, j),
            column->want == WANT_EITHER ? settled : column->want, column->missing > 0};
    }
}

/* Gives the table's columns their missing values, and their levels in order. */
static odds_status adopt_columns(Job *job, const Census *census, ModelFrame *frame) {
    Table *table = frame->table;
    for (int32_t j = 0; j < table->column_count; j++) {
        const ColumnCensus *counted = &census->columns[j];
        Column *column = &table->columns[j];
        frame->specs[j].missing = counted->missing.rows;
        frame->specs[j].first_missing = NONE;
        column->missing = (int64_t)counted->all_missing;
        column->missing_spellings = counted->missing_spellings;
        column->order =
            counted->order.count ? COPY(&job->scratch, TextList, &counted->order, 1) : NULL;
        Spelling *spellings = NEW(&job->scratch, Spelling, counted->level_count);
        CHECK_MEMORY(job, &job->scratch);
        int32_t unused;
        for (int32_t k = 0; k < counted->level_count; k++)
            spellings[k] = (Spelling){.text = counted->levels[k].text, .code = &unused};
        levels_assign(&job->scratch, spellings, counted->level_count, column);
    }
    CHECK_MEMORY(job, &job->scratch);
    return ODDS_OK;
}

static odds_status take_census(Job *job, Driver *driver, bool screens) {
    ModelFrame *frame = &driver->backend.frame;
    describe_columns(driver);
    ShardRequest request = driver->reading;
    request.screens = screens;
    request.guess_ridge = driver->guess_ridge;
    Answer answer;
    TRY(driver_ask(job, driver, &request, &answer));
    if (request.drops_incomplete)
        frame->rows_with_gaps = driver->census.all.rows - answer.census.all.rows;
    driver->census = answer.census;
    TRY(adopt_columns(job, &driver->census, frame));
    return driver_adopt_outcome(job, driver);
}

/* As to the shards that hold most of its rows, of those in which it varies. */
static Screening screening_of_most(const ColumnCensus *census) {
    Screening screening = SCREENED_USEFUL;
    for (int k = 0; k < SCREENING_COUNT; k++)
        if (k != SCREENED_CONSTANT && census->votes[k] > census->votes[screening])
            screening = (Screening)k;
    return screening;
}

static odds_status screen_columns(Job *job, Driver *driver) {
    const Table *table = driver->backend.frame.table;
    for (int32_t j = 0; j < table->column_count; j++) {
        if (driver->reading.columns[j].use == USE_TARGET) continue;
        const ColumnCensus *census = &driver->census.columns[j];
        const Column *column = &table->columns[j];
        Screening *screening = &driver->backend.frame.specs[j].screening;
        int64_t *cells = NEW(&job->scratch, int64_t, column->level_count);
        CHECK_MEMORY(job, &job->scratch);
        for (int32_t k = 0; k < column->level_count; k++)
            cells[k] = (int64_t)census_level(census, column->levels[k]).rows;
        if (column->kind == COLUMN_TEXT && !census->crowded)
            *screening = levels_screen(column, cells, (int64_t)driver->census.all.rows);
        else if (census->crowded || census->low < census->high)
            *screening = screening_of_most(census);
        else *screening = SCREENED_CONSTANT;
    }
    return ODDS_OK;
}

odds_status driver_summarise(Job *job, Backend *backend) {
    Driver *driver = (Driver *)backend;
    ModelFrame *frame = &backend->frame;
    if (!frame->outcome_spec->target)
        return FAIL(job, ODDS_BAD_USAGE, "name the outcome column with {target COL}");
    ReadPlan plan = {.choose = choose_dense, .context = frame};
    TRY(reader_open(job, driver->columns, &plan, &backend->reader));
    TRY(reader_read_batch(job, backend->reader, &frame->table));
    frame->table->layout.format = "shards";
    driver->reading.column_count = frame->table->column_count;
    driver->reading.columns = NEW(&job->scratch, ShardColumn, frame->table->column_count);
    CHECK_MEMORY(job, &job->scratch);
    bool screens = switch_value(frame->spec->checks, true);
    if (frame->outcome_spec->versus) TRY(take_census(job, driver, false)); /* to find the labels */
    TRY(take_census(job, driver, screens));
    return screens ? screen_columns(job, driver) : ODDS_OK;
}

/* Which rows are dropped depends on which columns are left, so that takes a second census. */
odds_status driver_settle(Job *job, Backend *backend, bool drops) {
    Driver *driver = (Driver *)backend;
    const ModelFrame *frame = &backend->frame;
    for (int32_t j = 0; j < frame->table->column_count; j++)
        if (use_of(frame, j) != USE_NONE && driver->census.columns[j].crowded)
            return FAIL(
                job, ODDS_BAD_DATA,
                "column %s has over %d levels, the limit of a distributed fit; leave it out "
                "with {ignore}, or merge its rare levels",
                EXCERPT(frame->table->columns[j].name), MOST_SHARED_LEVELS);
    driver->reading.drops_incomplete = drops;
    if (drops) TRY(take_census(job, driver, false));
    describe_columns(driver);
    return frame->outcome.classes.items ? driver_settle_classes(job, driver) : ODDS_OK;
}
