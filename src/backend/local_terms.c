/* Scores rows under an encoding that has no design, as the model itself will. */
#include "backend/local.h"
#include "base/parallel.h"
#include "base/spool.h"
#include "model/score.h"

enum { ROWS_PER_TASK = 2048 };

typedef struct {
    Job *job;
    const LocalFolds *folds;
    int32_t fold;
    Observations rows;
    odds_model model;       /* its encoding and estimates alone */
    double *sparse_weights; /* by sparse column */
    double *z;
} Scoring;

static bool is_wanted(const Scoring *scoring, int64_t row) {
    return !scoring->folds || scoring->folds->of_row[row] == scoring->fold;
}

static void score_rows(void *context, int64_t task, int worker) {
    (void)worker;
    const Scoring *scoring = context;
    const Encoding *encoding = &scoring->model.encoding;
    const Table *table = scoring->rows.table;
    int64_t rows[ROWS_PER_TASK], count = 0;
    double *z = scoring->z;
    for (int64_t row = task * ROWS_PER_TASK; row < (task + 1) * ROWS_PER_TASK && row < table->rows;
         row++) {
        if (!is_wanted(scoring, row)) continue;
        rows[count++] = row;
        z[row] = scoring->model.terms.estimate[0];
        if (encoding->offset != NONE)
            z[row] += observed_value(&scoring->rows, encoding, encoding->offset, row).number;
        if (!table->sparse.column_count) continue;
        for (int64_t k = table->sparse.starts[row]; k < table->sparse.starts[row + 1]; k++)
            z[row] += scoring->sparse_weights[table->sparse.indices[k]] * table->sparse.values[k];
    }
    for (const Effect *effect = encoding->effects;
         effect < encoding->effects + encoding->effect_count; effect++) {
        if (table->columns[scoring->rows.columns[effect->input]].kind == COLUMN_SPARSE) continue;
        int32_t other = effect_second_input(encoding, effect);
        for (const int64_t *row = rows; row < rows + count; row++)
            z[*row] = add_effect(&scoring->model, effect,
                                 observed_value(&scoring->rows, encoding, effect->input, *row),
                                 observed_value(&scoring->rows, encoding, other, *row), z[*row]);
        spool_shed(scoring->job);
    }
}

// NOLINTBEGIN(readability-non-const-parameter): `z` is written through `scoring`
odds_status local_score_terms(Job *job, const ModelFrame *frame, Subset rows,
                              const Encoding *encoding, const double *coefficients, double *z) {
    // NOLINTEND(readability-non-const-parameter)
    const Table *table = frame->table;
    Scoring scoring = {job,
                       (const LocalFolds *)rows.folds,
                       rows.fold,
                       {table, .columns = frame->input_columns},
                       {.encoding = *encoding, .terms.estimate = (double *)coefficients},
                       NEW(&job->scratch, double, table->sparse.column_count),
                       z ? z : ((const LocalFolds *)rows.folds)->z};
    CHECK_MEMORY(job, &job->scratch);
    for (const Effect *effect = encoding->effects;
         effect < encoding->effects + encoding->effect_count; effect++) {
        int32_t column = frame->input_columns[effect->input];
        if (table->columns[column].kind == COLUMN_SPARSE)
            scoring.sparse_weights[column - table->sparse.first_column] =
                coefficients[effect->first];
    }
    TRY(parallel_for(job, (table->rows - 1) / ROWS_PER_TASK + 1, score_rows, &scoring));
    for (int64_t row = 0; rows.folds && row < table->rows; row++)
        if (is_wanted(&scoring, row) && !isfinite(scoring.z[row]))
            return refuse_overflow(job, table, row);
    return ODDS_OK;
}
