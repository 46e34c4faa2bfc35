/* Columns that all but give the outcome away: alone they rank it almost perfectly, or one of their
 * values marks a good part of the rarer class and no other row. Cheap screens spare most columns
 * the exact test. */
#include "base/number.h"
#include "base/parallel.h"
#include "base/spool.h"
#include "checks/sampling.h"
#include "checks/traps.h"

enum { MARKED_ROWS = 20, SAMPLE_ROWS = 64, MOST_SPARSE_SUSPECTS = 20 };
enum { FEW_LEVELS = 10, ROWS_PER_LEVEL = 10 };
static const double LEAKING_AUC = 0.995, SUSPECT_AUC = 0.92;

/* The part of the rarer class that a value must mark. One of many levels may be pure by nature, and
 * so may the far end of a number's range, or one of the countless flags of a sparse table. */
static const double FLAG_SHARE = 0.02, LEVEL_SHARE = 0.1, NUMBER_SHARE = 0.3;

typedef struct {
    Job *job;
    const Estimate *estimate;
    const double *outcomes, *weights;
    int64_t rows;
    double rare_share; /* 1 if the positive class is the rarer, else 0 */
    double rare_weight;
    int64_t *rare, rare_count;
    int64_t sample[2][SAMPLE_ROWS]; /* of each class, by weight */
    int bucket_shift;
    uint8_t *buckets; /* a table for each worker */
    bool *repeats;    /* by input */
} Search;

static odds_status raise_leak(const Search *search, const char *name, const char *evidence) {
    Job *job = search->job;
    CHECK_MEMORY(job, &job->scratch);
    return job_notice(job, "leak", name,
                      "%s all but gives the outcome away: %s. If it is known only afterwards, "
                      "leave it out with {ignore}",
                      EXCERPT(name), evidence);
}

static odds_status leaks_by_value(const Search *search, const char *name, const char *value,
                                  int64_t rows) {
    const Outcome *outcome = &search->estimate->frame->outcome;
    return raise_leak(
        search, name,
        arena_format(&search->job->scratch, "all %lld rows where it is %s are '%s'",
                     (long long)rows, EXCERPT(value),
                     EXCERPT(search->rare_share > 0 ? outcome->positive : outcome->negative)));
}

static odds_status check_auc(const Search *search, const char *name, const Scores *scores) {
    double auc;
    TRY(measure_auc(search->job, scores, &auc));
    auc = fmax(auc, 1 - auc);
    if (!(auc > LEAKING_AUC)) return ODDS_OK;
    return raise_leak(search, name,
                      arena_format(&search->job->scratch, "alone it has an AUC of %s",
                                   number_rounded(auc, 4).text));
}

static bool marks_enough(const Search *search, double weight, double share) {
    return weight >= share * search->rare_weight * (1 - 1e-9);
}

/* Of shards only its weight is known, so the level's rows are taken to weigh as the others do. */
static int64_t rows_of_level(const Search *search, const Effect *effect, int32_t level) {
    const ModelFrame *frame = search->estimate->frame;
    const TermStatistics *statistics = search->estimate->terms;
    if (!search->weights || !search->rows)
        return llround(statistics->mean[effect->first + level] * (double)statistics->rows);
    const Column *column = &frame->table->columns[frame->input_columns[effect->input]];
    int32_t code = level < column->level_count ? level : NONE;
    int64_t rows = 0;
    for (int64_t k = 0; k < search->rare_count; k++) {
        spool_shed_at(search->job, k);
        rows += column->codes[search->rare[k]] == code;
    }
    return rows;
}

/* Levels are ranked by their rate of positives. */
static odds_status check_levels(const Search *search, const Effect *effect) {
    const TermStatistics *statistics = search->estimate->terms;
    const Input *input = &search->estimate->encoding->inputs[effect->input];
    double *rates = NEW(&search->job->scratch, double, effect->width);
    double *counts = NEW(&search->job->scratch, double, effect->width);
    CHECK_MEMORY(search->job, &search->job->scratch);
    for (int32_t k = 0; k < effect->width; k++) {
        counts[k] = statistics->mean[effect->first + k] * statistics->weight;
        rates[k] =
            counts[k] > 0 ? fmin(statistics->outcome_sums[effect->first + k] / counts[k], 1) : 0;
        bool is_flag = effect->width == 2 || (input->had_missing && k == effect->width - 1);
        if (fabs(rates[k] - search->rare_share) > 1e-13 ||
            !marks_enough(search, counts[k], is_flag ? FLAG_SHARE : LEVEL_SHARE))
            continue;
        int64_t rows = rows_of_level(search, effect, k);
        if (rows >= MARKED_ROWS) return leaks_by_value(search, input->name, input->levels[k], rows);
    }

    /* Many levels of a few rows each would rank any outcome. */
    if (effect->width > FEW_LEVELS && statistics->rows < (int64_t)ROWS_PER_LEVEL * effect->width)
        return ODDS_OK;
    return check_auc(search, input->name, &(Scores){effect->width, rates, false, rates, counts});
}

static uint8_t *bucket_of(const Search *search, uint8_t *buckets, uint64_t bits) {
    return &buckets[((bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15U) >> search->bucket_shift];
}

/* Counts the rarer class's values by their hash. False if none can mark enough rows. */
static bool fill_buckets(const Search *search, const Column *column, uint8_t *buckets) {
    memset(buckets, 0, (size_t)1 << (64 - search->bucket_shift));
    bool full = false;
    for (int64_t k = 0; k < search->rare_count; k++) {
        spool_shed_at(search->job, k);
        int64_t row = search->rare[k];
        uint8_t *bucket = bucket_of(search, buckets, cell_bits(column, row));
        if (*bucket < MARKED_ROWS) ++*bucket;
        full |= *bucket == MARKED_ROWS;
    }
    return full;
}

static void screen_input(void *context, int64_t input, int worker) {
    const Search *search = context;
    const ModelFrame *frame = search->estimate->frame;
    const Column *column = &frame->table->columns[frame->input_columns[input]];
    if (column->kind == COLUMN_NUMBERS)
        search->repeats[input] = fill_buckets(
            search, column, search->buckets + ((size_t)worker << (64 - search->bucket_shift)));
}

/* The rare rows that have one value; none, if another row has it too. */
typedef struct {
    int64_t rows;
    double weight;
} Mark;

static odds_status count_marks(const Search *search, const Column *column, Dictionary *values,
                               Mark *marked) {
    fill_buckets(search, column, search->buckets);
    int64_t alive = 0;
    for (int64_t k = 0; k < search->rare_count; k++) {
        uint64_t bits = cell_bits(column, search->rare[k]);
        if (*bucket_of(search, search->buckets, bits) < MARKED_ROWS) continue;
        int32_t value = dictionary_add(values, (const char *)&bits, sizeof bits);
        if (value < 0) return OUT_OF_MEMORY(search->job);
        marked[value].weight += weight_at(search->weights, search->rare[k]);
        alive += ++marked[value].rows == MARKED_ROWS;
    }
    for (int64_t row = 0; alive && row < search->rows; row++) {
        uint64_t bits = cell_bits(column, row);
        if (search->outcomes[row] == search->rare_share || !(weight_at(search->weights, row) > 0) ||
            *bucket_of(search, search->buckets, bits) < MARKED_ROWS)
            continue;
        int32_t value = dictionary_find(values, (const char *)&bits, sizeof bits);
        if (value < 0) continue;
        alive -= marked[value].rows >= MARKED_ROWS;
        marked[value] = (Mark){0};
    }
    return ODDS_OK;
}

/* The column has one value beside x. */
static bool is_flag_of(const Search *search, const Column *column, double x) {
    double other = NAN;
    for (int64_t row = 0; row < search->rows; row++) {
        spool_shed_at(search->job, row);
        double value = column_number(column, row);
        if (value == x || isnan(value) || !(weight_at(search->weights, row) > 0)) continue;
        if (!isnan(other) && value != other) return false;
        other = value;
    }
    return true;
}

static odds_status check_values(const Search *search, const Column *column, double flag_share) {
    Mark *marked = NEW(&search->job->scratch, Mark, search->rare_count + 1), most = {0};
    CHECK_MEMORY(search->job, &search->job->scratch);
    Dictionary values = {0};
    odds_status status = count_marks(search, column, &values, marked);
    double x = 0;
    for (int32_t k = 0; k < values.count; k++) {
        if (marked[k].rows < MARKED_ROWS || marked[k].weight <= most.weight) continue;
        most = marked[k];
        memcpy(&x, values.words[k].text, sizeof x);
    }
    dictionary_free(&values);
    if (status != ODDS_OK || !marks_enough(search, most.weight, flag_share)) return status;
    if (!marks_enough(search, most.weight, NUMBER_SHARE) && !isnan(x) &&
        !is_flag_of(search, column, x))
        return ODDS_OK;
    return leaks_by_value(search, column->name, isnan(x) ? "missing" : number_exact(x).text,
                          most.rows);
}

static double filled(const Column *column, int64_t row, double fill) {
    double x = column_number(column, row);
    return isnan(x) ? fill : x;
}

static odds_status check_ranking(const Search *search, const Column *column, double fill) {
    double sample[2][SAMPLE_ROWS];
    int halves = 0;
    for (int side = 0; side < 2; side++)
        for (int k = 0; k < SAMPLE_ROWS; k++)
            sample[side][k] = filled(column, search->sample[side][k], fill);
    for (int a = 0; a < SAMPLE_ROWS; a++)
        for (int b = 0; b < SAMPLE_ROWS; b++)
            halves += (sample[1][a] > sample[0][b]) + (sample[1][a] >= sample[0][b]);
    if (fabs(halves / (2.0 * SAMPLE_ROWS * SAMPLE_ROWS) - 0.5) < SUSPECT_AUC - 0.5) return ODDS_OK;
    double *values = NEW(&search->job->scratch, double, search->rows);
    CHECK_MEMORY(search->job, &search->job->scratch);
    for (int64_t row = 0; row < search->rows; row++) values[row] = filled(column, row, fill);
    return check_auc(search, column->name,
                     &(Scores){search->rows, values, false, search->outcomes, search->weights});
}

static odds_status check_sparse_column(const Search *search, const Table *table, int32_t index) {
    Column column;
    TRY(spread_sparse_column(search->job, table, index, &column));
    TRY(check_values(search, &column, LEVEL_SHARE));
    return check_ranking(search, &column, 0);
}

/* A sparse column is a suspect if only the rarer class has it, or nearly all of one class does. */
static odds_status check_sparse(const Search *search) {
    const ModelFrame *frame = search->estimate->frame;
    const TermStatistics *statistics = search->estimate->terms;
    const SparseRows *sparse = &frame->table->sparse;
    Arena *arena = &search->job->scratch;
    double(*filled_in)[2] = arena_alloc(arena, sparse->column_count, sizeof *filled_in);
    CHECK_MEMORY(search->job, arena);
    for (int64_t row = 0; row < search->rows; row++) {
        spool_shed_at(search->job, row);
        double weight = weight_at(search->weights, row), positive = weight * search->outcomes[row];
        for (int64_t k = sparse->starts[row]; k < sparse->starts[row + 1]; k++) {
            filled_in[sparse->indices[k]][0] += weight - positive;
            filled_in[sparse->indices[k]][1] += positive;
        }
    }
    int rare = search->rare_share > 0, suspects = 0;
    for (int32_t k = 0; k < sparse->column_count && suspects < MOST_SPARSE_SUSPECTS; k++) {
        int32_t index = sparse->first_column + k;
        const double *sides = filled_in[k];
        bool suspect = (marks_enough(search, sides[rare], LEVEL_SHARE) && sides[!rare] == 0) ||
                       sides[1] > 0.99 * statistics->outcome_sum ||
                       sides[0] > 0.99 * (statistics->weight - statistics->outcome_sum);
        if (!suspect || !is_feature(frame, index) ||
            frame->table->columns[index].kind != COLUMN_SPARSE)
            continue;
        Arena mark = *arena;
        TRY(check_sparse_column(search, frame->table, k));
        arena_release(arena, mark);
        suspects++;
    }
    return ODDS_OK;
}

static odds_status open_search(Search *search) {
    Job *job = search->job;
    const TermStatistics *statistics = search->estimate->terms;
    double totals[] = {statistics->weight - statistics->outcome_sum, statistics->outcome_sum};
    double due[] = {totals[0] / SAMPLE_ROWS / 2, totals[1] / SAMPLE_ROWS / 2};
    int taken[2] = {0};
    search->rare_share = totals[1] <= totals[0];
    search->rare_weight = fmin(totals[0], totals[1]);
    search->rare = NEW(&job->scratch, int64_t, search->rows + 1);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < search->rows; row++) {
        double weight = weight_at(search->weights, row), share = search->outcomes[row];
        search->rare[search->rare_count] = row;
        search->rare_count += (weight > 0) & (share == search->rare_share);
        for (int side = 0; side < 2; side++) {
            due[side] -= weight * (side ? share : 1 - share);
            for (; due[side] < 0 && taken[side] < SAMPLE_ROWS;
                 due[side] += totals[side] / SAMPLE_ROWS)
                search->sample[side][taken[side]++] = row;
        }
    }
    int bits = 6;
    while ((INT64_C(3) << bits) < search->rare_count) bits++;
    search->bucket_shift = 64 - bits;
    search->buckets = NEW(&job->scratch, uint8_t, (int64_t)job->threads << bits);
    search->repeats = NEW(&job->scratch, bool, search->estimate->encoding->input_count);
    CHECK_MEMORY(job, &job->scratch);
    int64_t inputs = search->estimate->encoding->input_count;
    if (inputs * search->rare_count > 100000)
        return parallel_for(job, inputs, screen_input, search);
    for (int64_t input = 0; input < inputs; input++) screen_input(search, input, 0);
    return ODDS_OK;
}

odds_status notice_leaks(Job *job, const Estimate *estimate) {
    const Encoding *encoding = estimate->encoding;
    const ModelFrame *frame = estimate->frame;
    Search search = {job, estimate, frame->outcome.outcomes, frame->outcome.weights,
                     .rows = frame->table->rows};
    TRY(open_search(&search));
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        const Column *column = &frame->table->columns[frame->input_columns[effect->input]];
        if (effect_type(effect)->product || effect_type(effect)->flags_missing) continue;
        Arena mark = job->scratch;
        if (column->kind == COLUMN_TEXT) TRY(check_levels(&search, effect));
        if (search.repeats[effect->input]) TRY(check_values(&search, column, FLAG_SHARE));
        if (column->kind == COLUMN_NUMBERS && search.rows)
            TRY(check_ranking(&search, column, encoding->inputs[effect->input].fill));
        arena_release(&job->scratch, mark);
        spool_shed(job);
    }
    return frame->table->sparse.column_count ? check_sparse(&search) : ODDS_OK;
}
