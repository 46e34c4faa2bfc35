/* Finds a request's columns in a shard, and weighs its rows. */
#include "shards/shard.h"

#include <string.h>

#include "base/random.h"

static odds_status choose_columns(Job *job, Table *table, void *context) {
    const Shard *shard = context;
    for (int32_t j = 0; j < shard->request->column_count; j++) {
        const ShardColumn *wanted = &shard->request->columns[j];
        shard->columns[j] = NONE;
        if (wanted->use == USE_NONE) continue;
        shard->columns[j] = name_index_find(&table->names, wanted->name, strlen(wanted->name));
        if (shard->columns[j] < 0)
            return FAIL(job, ODDS_BAD_DATA, "the shard needs one column named '%s'",
                        EXCERPT(wanted->name));
        table->columns[shard->columns[j]].want = wanted->want;
    }
    return ODDS_OK;
}

static int32_t column_for(const Shard *shard, Use use) {
    for (int32_t j = 0; j < shard->request->column_count; j++)
        if (shard->request->columns[j].use == use) return shard->columns[j];
    return NONE;
}

/* After the census, the driver says which columns have missing values, and that saves a read. */
static odds_status list_features(Job *job, Shard *shard) {
    const ShardRequest *request = shard->request;
    int32_t *features = NEW(&job->scratch, int32_t, request->column_count), count = 0;
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 0; j < request->column_count; j++) {
        if (request->columns[j].use != USE_FEATURE) continue;
        Column *column = &shard->table->columns[features[count++] = shard->columns[j]];
        if (request->task != TASK_CENSUS && column->missing < 0)
            column->missing = request->columns[j].has_missing;
    }
    shard->observations =
        (Observations){.table = shard->table, .columns = features, .has_intercept = true};
    return request->task == TASK_CENSUS ? table_inspect(job, shard->table) : ODDS_OK;
}

/* A row of a class that the request lacks does not count, so any number will do for it. */
static odds_status read_classes(Job *job, Shard *shard, OutcomeColumns columns, Outcome *outcome) {
    const ShardRequest *request = shard->request;
    ClassList given = {.lenient = true};
    if (request->task != TASK_CENSUS) given.names = request->classes;
    if (request->family == FAMILY_BINOMIAL) columns.weights = NONE; /* only labels are asked for */
    odds_status status = outcome_read_classes(job, shard->table, columns, &given, outcome);
    shard->classes = outcome->classes;
    return status;
}

/* Labels that make classes in the whole table make the same ones in any part of it. So where these
 * make none, the shard gives no rows, and the driver refuses with the counts of the whole. */
static odds_status read_outcome(Job *job, Shard *shard) {
    const ShardRequest *request = shard->request;
    const Table *table = shard->table;
    shard->target = column_for(shard, USE_TARGET);
    OutcomeColumns columns = {shard->target, column_for(shard, USE_WEIGHTS), NONE};
    TRY(labels_count(job, table, columns.target, &shard->labels));
    if (!shard->labels.count) return ODDS_OK;
    LabelPair pair;
    Outcome outcome = {0};
    odds_status status;
    if (request->grouping.positives.count)
        status = outcome_read_versus(job, table, columns, NULL, NULL, request->grouping, &outcome);
    else if (request->lists_labels) status = read_classes(job, shard, columns, &outcome);
    else if (labels_classify(job, table, columns.target, &shard->labels, request->positive, NULL,
                             &pair))
        return ODDS_OK;
    else status = outcome_read(job, table, columns, request->positive, NULL, &outcome);
    bool none_counts = status == ODDS_BAD_DATA && outcome.rows == 0 &&
                       (outcome.weights || outcome.rows_of_other_labels > 0);
    shard->observations.outcomes = outcome.outcomes;
    shard->observations.weights = outcome.weights;
    shard->has_rows = status == ODDS_OK;
    return none_counts ? ODDS_OK : status;
}

static void drop_incomplete(const Shard *shard, double *weights) {
    for (int32_t j = 0; j < shard->request->column_count; j++) {
        if (shard->request->columns[j].use != USE_FEATURE) continue;
        const Column *column = &shard->table->columns[shard->columns[j]];
        for (int64_t row = 0; column->missing && row < shard->table->rows; row++)
            if (is_missing_at(column, row)) weights[row] = 0;
    }
}

/* A row's draw goes by its number in the whole table, so it does not matter how that is cut. */
static void hold_rows_out(const Shard *shard, double *weights) {
    const HeldOut *held_out = &shard->request->held_out;
    const Column *folds =
        held_out->level ? &shard->table->columns[column_for(shard, USE_FOLDS)] : NULL;
    int32_t code = 0;
    while (folds && code < folds->level_count && strcmp(folds->levels[code], held_out->level) != 0)
        code++;
    uint64_t seed = random_mix((uint64_t)shard->request->seed);
    for (int64_t row = 0; row < shard->table->rows; row++) {
        double draw = random_at(seed, shard->first_row + row);
        bool is_held_out =
            folds ? folds->codes[row] == code : draw >= held_out->low && draw < held_out->high;
        if (is_held_out != (shard->request->task == TASK_SCORES)) weights[row] = 0;
    }
}

static odds_status weigh_rows(Job *job, Shard *shard) {
    const ShardRequest *request = shard->request;
    bool splits = request->held_out.level || request->held_out.high > 0;
    if (!shard->has_rows || (!splits && !request->drops_incomplete)) return ODDS_OK;
    int64_t rows = shard->table->rows;
    double *weights = NEW(&job->scratch, double, rows);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < rows; row++)
        weights[row] = weight_at(shard->observations.weights, row);
    if (request->drops_incomplete) drop_incomplete(shard, weights);
    if (splits) hold_rows_out(shard, weights);
    shard->observations.weights = weights;
    shard->has_rows = false;
    for (int64_t row = 0; row < rows && !shard->has_rows; row++) shard->has_rows = weights[row] > 0;
    return ODDS_OK;
}

odds_status shard_open(Job *job, const odds_data *data, Reader **reader, Shard *shard) {
    shard->columns = NEW(&job->scratch, int32_t, shard->request->column_count);
    CHECK_MEMORY(job, &job->scratch);
    TRY(reader_open(job, data, &(ReadPlan){.choose = choose_columns, .context = shard}, reader));
    TRY(reader_read_batch(job, *reader, &shard->table));
    TRY(list_features(job, shard));
    TRY(read_outcome(job, shard));
    return weigh_rows(job, shard);
}
