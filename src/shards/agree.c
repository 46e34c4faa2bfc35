/* Opens a study as study_open does, but on a census in place of the rows. */
#include <math.h>

#include "base/number.h"
#include "shards/driver.h"
#include "table/levels.h"

static odds_status choose_dense(Job *job, Table *table, void *study) {
    table->rows = 0;
    TRY(study_choose(job, table, study));
    for (int32_t j = 0; j < table->column_count; j++) table->columns[j].may_stay_sparse = false;
    return ODDS_OK;
}

static Use use_of(const Study *study, int32_t j) {
    if (j == study->outcome_columns.target) return USE_TARGET;
    if (j == study->outcome_columns.weights) return USE_WEIGHTS;
    if (j == study->fold_column) return USE_FOLDS;
    return study->requests[j].role ? USE_NONE : USE_FEATURE;
}

/* The driver's kind of a column holds in every shard. */
static void describe_columns(Driver *driver) {
    const Table *table = driver->study.table;
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        Want settled = column->kind == COLUMN_TEXT ? WANT_TEXT : WANT_NUMBERS;
        driver->reading.columns[j] =
            (ShardColumn){column->name, use_of(&driver->study, j),
                          column->want == WANT_EITHER ? settled : column->want, column->gaps > 0};
    }
}

/* Gives the table's columns their gaps, and their levels in sort order. */
static odds_status adopt_columns(Job *job, const Census *census, Table *table) {
    for (int32_t j = 0; j < table->column_count; j++) {
        const ColumnCensus *counted = &census->columns[j];
        Column *column = &table->columns[j];
        column->gaps = (int64_t)counted->every_gap;
        column->gap_spellings = counted->gap_spellings;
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

static odds_status adopt_outcome(Job *job, const Census *census, Study *study) {
    const Table *table = study->table;
    int32_t target = study->outcome_columns.target;
    if (!census->labels.count)
        return FAIL(job, ODDS_BAD_DATA,
                    "%s, column %s: no row has an outcome; check --target and --na",
                    table->layout.file, EXCERPT(table->columns[target].name));
    LabelPair pair;
    TRY(labels_classify(job, table, target, &census->labels, NULL, &pair));
    study->outcome = (Outcome){.target = arena_text(&job->kept, table->columns[target].name),
                               .positive = arena_text(&job->kept, pair.positive),
                               .negative = arena_text(&job->kept, pair.negative),
                               .rows = census->all.weight,
                               .positives = census->all.positives,
                               .rows_without_outcome = census->rows_without_outcome};
    CHECK_MEMORY(job, &job->kept);
    if (isinf(census->all.weight))
        return FAIL(job, ODDS_BAD_DATA,
                    "the weights add up to more than a number can hold; scale them down");
    if (census->all.weight > 0) return require_both_classes(job, study);
    if (study->rows_with_gaps == 0)
        return FAIL(job, ODDS_BAD_DATA, "the weights add up to 0, so no row counts");
    return FAIL(job, ODDS_BAD_DATA,
                "every row has a gap, so --missing drop leaves none; try --missing impute, or "
                "--ignore the emptiest columns");
}

/* A shard's own fit has the user's ridge, and enough that it always has an optimum. */
static odds_status take_census(Job *job, Driver *driver) {
    const Options *options = job->options;
    describe_columns(driver);
    ShardRequest request = driver->reading;
    request.screens = switch_value(options->checks, true) && !driver->rounds;
    if (switch_value(options->fit_intercept, true))
        request.guess_ridge = fmax((1 - l1_ratio_of(options)) / options->strength.c, 1);
    Answer answer;
    TRY(driver_ask(job, driver, &request, &answer));
    if (request.drops_gaps)
        driver->study.rows_with_gaps = driver->census.all.rows - answer.census.all.rows;
    driver->census = answer.census;
    TRY(adopt_columns(job, &driver->census, driver->study.table));
    return adopt_outcome(job, &driver->census, &driver->study);
}

/* As to the shards that hold most of its rows, of those in which it varies. */
static Looks looks_to_most(const ColumnCensus *census) {
    Looks looks = LOOKS_USEFUL;
    for (int k = 0; k < LOOKS_COUNT; k++)
        if (k != LOOKS_CONSTANT && census->votes[k] > census->votes[looks]) looks = (Looks)k;
    return looks;
}

static odds_status screen_columns(Job *job, Driver *driver) {
    const Table *table = driver->study.table;
    Looks *looks = NEW(&job->scratch, Looks, table->column_count);
    for (int32_t j = 0; j < table->column_count; j++) {
        const ColumnCensus *census = &driver->census.columns[j];
        const Column *column = &table->columns[j];
        int64_t *cells = NEW(&job->scratch, int64_t, column->level_count);
        CHECK_MEMORY(job, &job->scratch);
        for (int32_t k = 0; k < column->level_count; k++)
            cells[k] = (int64_t)census_level(census, column->levels[k]).rows;
        if (column->kind == COLUMN_TEXT && !census->crowded)
            looks[j] = levels_screen(column, cells, (int64_t)driver->census.all.rows);
        else if (census->crowded || census->low < census->high) looks[j] = looks_to_most(census);
        else looks[j] = LOOKS_CONSTANT;
    }
    return study_screen(job, &driver->study, looks, driver->rows);
}

static odds_status check_column(Job *job, Use use, const Column *column,
                                const ColumnCensus *census) {
    if (census->crowded)
        return FAIL(job, ODDS_BAD_DATA,
                    "column %s has over %d levels, the limit of a distributed fit; leave it out "
                    "with --ignore, or merge its rare levels",
                    EXCERPT(column->name), MOST_SHARED_LEVELS);
    if (census->gaps.rows == 0 || (use == USE_FEATURE && job->options->missing != MISSING_ERROR))
        return ODDS_OK;
    return FAIL(job, ODDS_BAD_DATA, "column %s has %s missing cell%s; %s", EXCERPT(column->name),
                number_exact(census->gaps.rows).text, plural(census->gaps.rows),
                use == USE_FOLDS ? "every row needs its fold"
                                 : "fill in, or use --missing impute, flag or drop");
}

/* Which rows are dropped depends on which columns are left, so that takes a second census. */
static odds_status settle_gaps(Job *job, Driver *driver) {
    Study *study = &driver->study;
    bool drops = job->options->missing == MISSING_DROP;
    for (int32_t j = 0; j < study->table->column_count; j++) {
        const ColumnCensus *census = &driver->census.columns[j];
        Use use = use_of(study, j);
        if (use == USE_NONE) continue;
        TRY(check_column(job, use, &study->table->columns[j], census));
        TRY(notice_gaps(job, &study->table->columns[j], census->gaps.rows));
        if (drops) driver->reading.drops_gaps |= census->gaps.rows > 0;
        else study->requests[j].gaps = census->gaps.rows;
    }
    return driver->reading.drops_gaps ? take_census(job, driver) : ODDS_OK;
}

odds_status driver_open(Job *job, const odds_data *columns, Reader **reader, Driver *driver) {
    const Options *options = job->options;
    Study *study = &driver->study;
    TRY(refuse_unshared_options(job));
    TRY(check_fit_options(job));
    if (data_path(columns))
        return FAIL(job, ODDS_BAD_USAGE, "the columns are data in memory, not the name of a file");
    if (!options->target)
        return FAIL(job, ODDS_BAD_USAGE, "name the outcome column with --target COL");
    TRY(reader_open(job, columns, &(ReadPlan){.choose = choose_dense, .context = study}, reader));
    TRY(reader_read_batch(job, *reader, &study->table));
    study->table->layout.format = "shards";
    study->scaled = switch_value(options->scale, true);

    int32_t count = study->table->column_count;
    driver->reading = (ShardRequest){.task = TASK_CENSUS,
                                     .columns = NEW(&job->scratch, ShardColumn, count),
                                     .column_count = count,
                                     .positive = options->positive,
                                     .na = options->na,
                                     .seed = options->seed};
    CHECK_MEMORY(job, &job->scratch);
    TRY(take_census(job, driver));
    if (switch_value(options->checks, true)) TRY(screen_columns(job, driver));
    TRY(settle_gaps(job, driver));
    describe_columns(driver);
    return study_plan(job, study);
}
