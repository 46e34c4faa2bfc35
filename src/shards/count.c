/* The census of one shard. */
#include "shards/shard.h"

static inline void count_row(Tally *tally, double weight, double share) {
    tally->rows++;
    tally->weight += weight;
    tally->positives += weight * share;
}

/* Leaves a place for each of the column's levels, used or not. */
static odds_status count_levels(Job *job, const Observations *observations, const Column *column,
                                ColumnCensus *census) {
    census->levels = NEW(&job->scratch, LevelTally, column->level_count);
    CHECK_MEMORY(job, &job->scratch);
    census->level_count = column->level_count;
    for (int64_t row = 0; row < observations->table->rows; row++) {
        double weight = weight_at(observations->weights, row);
        int32_t code = column->codes[row];
        if (weight > 0)
            count_row(code < 0 ? &census->missing : &census->levels[code].tally, weight,
                      observations->outcomes[row]);
    }
    for (int32_t k = 0; k < column->level_count; k++) {
        census->levels[k].text = column->levels[k];
        tally_add(&census->filled, census->levels[k].tally);
    }
    return ODDS_OK;
}

static void forget_unused_levels(ColumnCensus *census) {
    int32_t used = 0;
    for (int32_t k = 0; k < census->level_count; k++)
        if (census->levels[k].tally.rows > 0) census->levels[used++] = census->levels[k];
    census->crowded = used > MOST_SHARED_LEVELS;
    census->level_count = census->crowded ? 0 : used;
}

/* Two reads. The first takes the first cell out, so that a large common part costs no digits; the
 * second measures in units of the range, so that no square overflows. */
static void count_numbers(const Observations *observations, const Column *column,
                          ColumnCensus *census) {
    double origin = NAN, sum = 0, low = INFINITY, high = -INFINITY;
    Tally filled = {0};
    for (int64_t row = 0; row < observations->table->rows; row++) {
        double x = column_number(column, row), weight = weight_at(observations->weights, row);
        if (!(weight > 0)) continue;
        if (isnan(x)) {
            count_row(&census->missing, weight, observations->outcomes[row]);
            continue;
        }
        if (isnan(origin)) origin = x;
        count_row(&filled, weight, observations->outcomes[row]);
        sum += weight * (x - origin);
        low = x < low ? x : low;
        high = x > high ? x : high;
    }
    if (filled.rows == 0) return;
    double mean = origin + sum / filled.weight, range = fmax(high - low, 1e-300), squares = 0;
    double inverse = 1 / range;
    for (int64_t row = 0; row < observations->table->rows; row++) {
        double away = (column_number(column, row) - mean) * inverse;
        double weight = weight_at(observations->weights, row);
        if (weight > 0 && !isnan(away)) squares += weight * away * away;
    }
    census->filled = filled;
    census->mean = mean;
    census->deviation = sqrt(squares / filled.weight) * range;
    census->low = low;
    census->high = high;
}

/* As they are spelt, since the driver must find the commonest spelling of each. */
static odds_status count_labels(Job *job, const Shard *shard, const Column *column,
                                ColumnCensus *census) {
    const Observations *observations = &shard->observations;
    bool text = column->kind == COLUMN_TEXT;
    census->level_count = text ? column->level_count : (int32_t)shard->classes.count;
    census->levels = NEW(&job->scratch, LevelTally, census->level_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t k = 0; k < census->level_count; k++)
        census->levels[k].text = text ? column->levels[k] : shard->classes.items[k];
    for (int64_t row = 0; row < shard->table->rows; row++) {
        if (is_missing_at(column, row)) continue;
        int32_t k = text ? column->codes[row] : (int32_t)observations->outcomes[row];
        count_row(&census->levels[k].tally, weight_at(observations->weights, row), 0);
    }
    return ODDS_OK;
}

static odds_status count_column(Job *job, const Shard *shard, int32_t index, ColumnCensus *census) {
    const Column *column = &shard->table->columns[index];
    census->all_missing = (double)column->missing;
    census->missing_spellings = column->missing_spellings;
    if (column->order) { /* packing a message writes to its list, and the column's is shared */
        census->order = *column->order;
        census->order.items =
            COPY(&job->scratch, const char *, column->order->items, column->order->count);
        CHECK_MEMORY(job, &job->scratch);
    }
    if (index == shard->target) return count_labels(job, shard, column, census);
    if (!shard->has_rows) return ODDS_OK;
    if (column->kind == COLUMN_TEXT) TRY(count_levels(job, &shard->observations, column, census));
    else count_numbers(&shard->observations, column, census);
    if (!shard->request->screens) return ODDS_OK;
    Screening screening;
    TRY(column_screen(job, shard->table, index, shard->observations.weights, &screening));
    census->votes[screening] = census->filled.rows;
    return ODDS_OK;
}

odds_status shard_count(Job *job, const Shard *shard, Census *census) {
    const ShardRequest *request = shard->request;
    census->labels = shard->labels;
    for (int64_t row = 0; row < shard->table->rows; row++)
        census->rows_without_outcome += is_missing_at(&shard->table->columns[shard->target], row);
    for (int64_t row = 0; shard->has_rows && row < shard->table->rows; row++) {
        double weight = weight_at(shard->observations.weights, row);
        if (weight > 0) count_row(&census->all, weight, shard->observations.outcomes[row]);
    }
    for (int32_t j = 0; j < request->column_count; j++) {
        Use use = request->columns[j].use;
        if (use == USE_FEATURE || use == USE_FOLDS || (use == USE_TARGET && request->lists_labels))
            TRY(count_column(job, shard, shard->columns[j], &census->columns[j]));
        TRY(job_poll(job, false));
    }
    if (shard->has_rows && request->guess_ridge > 0 && !request->lists_labels)
        TRY(shard_guess(job, shard, census));
    for (int32_t j = 0; j < request->column_count; j++) forget_unused_levels(&census->columns[j]);
    return ODDS_OK;
}
