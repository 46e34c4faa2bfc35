/* Opens a model frame as frame_open does, but on a census in place of the rows. */
#include <math.h>

#include "base/number.h"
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
    const Table *table = driver->frame.table;
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        Want settled = column->kind == COLUMN_TEXT ? WANT_TEXT : WANT_NUMBERS;
        driver->reading.columns[j] = (ShardColumn){
            column->name, use_of(&driver->frame, j),
            column->want == WANT_EITHER ? settled : column->want, column->missing > 0};
    }
}

/* Gives the table's columns their missing values, and their levels in sort order. */
static odds_status adopt_columns(Job *job, const Census *census, Table *table) {
    for (int32_t j = 0; j < table->column_count; j++) {
        const ColumnCensus *counted = &census->columns[j];
        Column *column = &table->columns[j];
        column->missing = (int64_t)counted->all_missing;
        column->missing_spellings = counted->missing_spellings;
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

static odds_status adopt_outcome(Job *job, const Census *census, ModelFrame *frame) {
    const Table *table = frame->table;
    int32_t target = frame->outcome_columns.target;
    if (!census->labels.count)
        return FAIL(job, ODDS_BAD_DATA,
                    "%s, column %s: no row has an outcome; check {target} and {na}",
                    table->layout.file, EXCERPT(table->columns[target].name));
    LabelPair pair;
    TRY(labels_classify(job, table, target, &census->labels, NULL, &pair));
    frame->outcome = (Outcome){.target = arena_text(&job->kept, table->columns[target].name),
                               .positive = arena_text(&job->kept, pair.positive),
                               .negative = arena_text(&job->kept, pair.negative),
                               .rows = census->all.weight,
                               .positives = census->all.positives,
                               .rows_without_outcome = census->rows_without_outcome};
    CHECK_MEMORY(job, &job->kept);
    if (isinf(census->all.weight))
        return FAIL(job, ODDS_BAD_DATA,
                    "the weights add up to more than a number can hold; scale them down");
    if (census->all.weight > 0) return require_both_classes(job, frame);
    if (frame->rows_with_gaps == 0)
        return FAIL(job, ODDS_BAD_DATA, "the weights add up to 0, so no row counts");
    return FAIL(job, ODDS_BAD_DATA,
                "every row has a missing value, so {missing drop} leaves none; try {missing "
                "impute}, or {ignore} the emptiest columns");
}

/* A shard's own fit has the user's ridge, and enough that it always has an optimum. */
static odds_status take_census(Job *job, Driver *driver) {
    const Options *options = job->options;
    describe_columns(driver);
    ShardRequest request = driver->reading;
    request.screens = switch_value(options->frame.checks, true) && !driver->rounds;
    if (switch_value(options->frame.fit_intercept, true))
        request.guess_ridge = fmax((1 - l1_ratio_of(options)) / options->estimation.strength.c, 1);
    Answer answer;
    TRY(driver_ask(job, driver, &request, &answer));
    if (request.drops_incomplete)
        driver->frame.rows_with_gaps = driver->census.all.rows - answer.census.all.rows;
    driver->census = answer.census;
    TRY(adopt_columns(job, &driver->census, driver->frame.table));
    return adopt_outcome(job, &driver->census, &driver->frame);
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
    const Table *table = driver->frame.table;
    Screening *screening = NEW(&job->scratch, Screening, table->column_count);
    for (int32_t j = 0; j < table->column_count; j++) {
        const ColumnCensus *census = &driver->census.columns[j];
        const Column *column = &table->columns[j];
        int64_t *cells = NEW(&job->scratch, int64_t, column->level_count);
        CHECK_MEMORY(job, &job->scratch);
        for (int32_t k = 0; k < column->level_count; k++)
            cells[k] = (int64_t)census_level(census, column->levels[k]).rows;
        if (column->kind == COLUMN_TEXT && !census->crowded)
            screening[j] = levels_screen(column, cells, (int64_t)driver->census.all.rows);
        else if (census->crowded || census->low < census->high)
            screening[j] = screening_of_most(census);
        else screening[j] = SCREENED_CONSTANT;
    }
    return frame_screen(job, &driver->frame, screening, driver->rows);
}

static odds_status check_column(Job *job, Use use, const Column *column,
                                const ColumnCensus *census) {
    if (census->crowded)
        return FAIL(job, ODDS_BAD_DATA,
                    "column %s has over %d levels, the limit of a distributed fit; leave it out "
                    "with {ignore}, or merge its rare levels",
                    EXCERPT(column->name), MOST_SHARED_LEVELS);
    if (census->missing.rows == 0 ||
        (use == USE_FEATURE && job->options->frame.missing != MISSING_ERROR))
        return ODDS_OK;
    return FAIL(job, ODDS_BAD_DATA, "column %s has %s missing cell%s; %s", EXCERPT(column->name),
                number_exact(census->missing.rows).text, plural(census->missing.rows),
                use == USE_FOLDS ? "every row needs its fold"
                                 : ADVICE("fill in, or use {missing impute}, flag or drop"));
}

/* Which rows are dropped depends on which columns are left, so that takes a second census. */
static odds_status settle_missing(Job *job, Driver *driver) {
    ModelFrame *frame = &driver->frame;
    bool drops = job->options->frame.missing == MISSING_DROP;
    for (int32_t j = 0; j < frame->table->column_count; j++) {
        const ColumnCensus *census = &driver->census.columns[j];
        Use use = use_of(frame, j);
        if (use == USE_NONE) continue;
        TRY(check_column(job, use, &frame->table->columns[j], census));
        TRY(notice_missing(job, &frame->table->columns[j], census->missing.rows));
        if (drops) driver->reading.drops_incomplete |= census->missing.rows > 0;
        else frame->specs[j].missing = census->missing.rows;
    }
    return driver->reading.drops_incomplete ? take_census(job, driver) : ODDS_OK;
}

odds_status driver_open(Job *job, const odds_data *columns, Reader **reader, Driver *driver) {
    const Options *options = job->options;
    ModelFrame *frame = &driver->frame;
    TRY(refuse_unshared_options(job));
    TRY(check_fit_options(job));
    if (data_path(columns))
        return FAIL(job, ODDS_BAD_USAGE, "the columns are data in memory, not the name of a file");
    if (!options->outcome.target)
        return FAIL(job, ODDS_BAD_USAGE, "name the outcome column with {target COL}");
    TRY(reader_open(job, columns, &(ReadPlan){.choose = choose_dense, .context = frame}, reader));
    TRY(reader_read_batch(job, *reader, &frame->table));
    frame->table->layout.format = "shards";
    frame->scaled = switch_value(options->frame.scale, true);

    int32_t count = frame->table->column_count;
    driver->reading = (ShardRequest){.task = TASK_CENSUS,
                                     .columns = NEW(&job->scratch, ShardColumn, count),
                                     .column_count = count,
                                     .positive = options->outcome.positive,
                                     .na = options->reading.na,
                                     .seed = options->validation.seed};
    CHECK_MEMORY(job, &job->scratch);
    TRY(take_census(job, driver));
    if (switch_value(options->frame.checks, true)) TRY(screen_columns(job, driver));
    TRY(settle_missing(job, driver));
    describe_columns(driver);
    return frame_plan(job, frame);
}
