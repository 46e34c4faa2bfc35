/* A column that names who or what a row is about, and repeats. Such rows are not independent. */
#include "base/random.h"
#include "base/spool.h"
#include "checks/sampling.h"
#include "checks/traps.h"
#include "table/column_names.h"

enum { SAMPLE_ROWS = 16384, FEWEST_SUBJECTS = 5, FEWEST_IDENTIFIERS = 10 };
static const double LEAST_SHARE = 0.05;

typedef struct {
    int64_t rows, distinct;
    bool sampled, nested; /* the second: each value lies within one group or cluster */
} Repeats;

static uint64_t hash_cell(const Column *column, int64_t row) {
    return random_mix(cell_bits(column, row) + 0x9e3779b97f4a7c15U);
}

static void hash_keys(const void *column, int64_t first, int count, uint64_t *hashes) {
    for (int i = 0; i < count; i++)
        hashes[i] = is_missing_at(column, first + i) ? UINT64_MAX : hash_cell(column, first + i);
}

/* A column with a fraction in it holds no identifiers, and is left without repeats. */
static odds_status count_repeats(Job *job, const ModelFrame *frame, const Column *column,
                                 Repeats *repeats) {
    RowSample sample;
    TRY(sample_by_key(job, frame, SAMPLE_ROWS, hash_keys, column, &sample));
    repeats->sampled = frame->table->rows > SAMPLE_ROWS;
    Tally tally =
        tally_new(&job->scratch,
                  SAMPLE_ROWS < frame->table->rows ? SAMPLE_ROWS : (int32_t)frame->table->rows);
    uint64_t *hashes = NEW(&job->scratch, uint64_t, repeats->sampled ? SAMPLE_ROWS : sample.count);
    CHECK_MEMORY(job, &job->scratch);

    /* A few values that each fill many rows are better seen in an even sample. */
    for (int attempt = 0; attempt <= repeats->sampled; attempt++) {
        if (attempt) TRY(sample_evenly(job, frame, SAMPLE_ROWS, &sample));
        for (int32_t i = 0; i < sample.count; i++) {
            if (i % 64 == 0) spool_shed(job);
            double x = column->kind == COLUMN_TEXT ? 0 : column_number(column, sample.rows[i]);
            if (x > trunc(x)) return ODDS_OK;
            hashes[i] = hash_cell(column, sample.rows[i]);
        }
        repeats->distinct = tally_count(&tally, hashes, sample.count);
        if (repeats->distinct >= FEWEST_IDENTIFIERS) break;
    }
    repeats->rows = sample.count;
    int32_t outer = frame->group != NONE ? frame->group : frame->cluster;
    if (outer == NONE) return ODDS_OK;
    for (int32_t i = 0; i < sample.count; i++) {
        if (i % 64 == 0) spool_shed(job);
        hashes[i] += cell_bits(&frame->table->columns[outer], sample.rows[i]);
    }
    repeats->nested = tally_count(&tally, hashes, sample.count) == repeats->distinct;
    return ODDS_OK;
}

static odds_status check_column(Job *job, const Estimate *estimate, int32_t index, NameKind kind) {
    const ModelFrame *frame = estimate->frame;
    const Column *column = &frame->table->columns[index];
    Repeats repeats = {0};
    if (frame->table->rows) TRY(count_repeats(job, frame, column, &repeats));
    else
        repeats = (Repeats){.rows = estimate->terms->rows - (int64_t)frame->specs[index].missing,
                            .distinct = column->level_count};
    double share = (double)(repeats.rows - repeats.distinct) / (double)repeats.rows;
    if (repeats.nested || !(share >= LEAST_SHARE) ||
        repeats.distinct < (kind == NAMES_SUBJECT ? FEWEST_SUBJECTS : FEWEST_IDENTIFIERS))
        return ODDS_OK;
    return job_notice(job, "repeated-subject", column->name,
                      "%s looks like an identifier, and about %.0f%% of the rows repeat one. Rows "
                      "of one subject flatter the measured figures and the intervals; name it in "
                      "{group} to keep them in one fold, and in {cluster} for the errors",
                      EXCERPT(column->name), fmin(100 * share, 99));
}

odds_status notice_repeated_subjects(Job *job, const Estimate *estimate) {
    const ModelFrame *frame = estimate->frame;
    for (int32_t j = 0; j < frame->table->column_count; j++) {
        const Column *column = &frame->table->columns[j];
        const ColumnSpec *spec = &frame->specs[j];
        if (column->kind == COLUMN_SPARSE || column->kind == COLUMN_UNREAD || spec->named) continue;

        /* Numbers are left out as identifiers only if none repeats. */
        if (spec->role && (spec->screening != SCREENED_IDENTIFIER || column->kind != COLUMN_TEXT))
            continue;
        NameKind kind = name_kind(column->name);
        if (kind != NAMES_SUBJECT && kind != NAMES_IDENTIFIER) continue;
        Arena mark = job->scratch;
        TRY(check_column(job, estimate, j, kind));
        arena_release(&job->scratch, mark);
    }
    return ODDS_OK;
}
