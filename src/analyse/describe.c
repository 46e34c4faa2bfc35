#include "analyse/describe.h"

#include <math.h>

#include "base/weights.h"
#include "effect/learn.h"
#include "predict/binding.h"

enum { MOST_DESCRIBED_CLASSES = 100, MOST_LEVELS = 1000, MOST_COLUMNS = 5000 };

typedef struct {
    Job *job;
    const ModelFrame *frame;
    Description *description;
    double *weights; /* those of the group in hand; 0 outside it */
} Describing;

static void take_group(const Describing *all, int64_t group) {
    const Outcome *outcome = &all->frame->outcome;
    for (int64_t row = 0; row < all->frame->length; row++)
        all->weights[row] = !group || outcome->outcomes[row] == (double)(group - 1)
                                ? weight_at(outcome->weights, row)
                                : 0;
}

static double count_at(const Describing *all, int64_t row) {
    return all->description->sampled ? all->weights[row] > 0 : all->weights[row];
}

static odds_status describe_numbers(const Describing *all, const Column *column,
                                    ColumnFigures *figures) {
    double total = 0, mean = 0, squares = 0, quantiles[3];
    for (int64_t row = 0; row < all->frame->length; row++) {
        double x = column_number(column, row), weight = all->weights[row], away = x - mean;
        if (!(weight > 0) || isnan(x)) continue;
        mean += away * (weight / (total += weight));
        squares += weight * away * (x - mean);
        figures->lowest = fmin(figures->lowest, x);
        figures->highest = fmax(figures->highest, x);
    }
    if (total > 0) figures->mean = mean;
    if (figures->rows > 1)
        figures->deviation = sqrt(squares / total * figures->rows / (figures->rows - 1));
    TRY(column_quantiles(all->job, column, all->frame->length, all->weights,
                         (const double[]){0.25, 0.5, 0.75}, 3, quantiles));
    figures->lower_quartile = quantiles[0], figures->median = quantiles[1],
    figures->upper_quartile = quantiles[2];
    return ODDS_OK;
}

static odds_status describe_group(const Describing *all, const Column *column, int64_t group,
                                  DescribedColumn *own) {
    ColumnFigures *figures = &own->figures[group];
    LevelFigures *levels = own->shares + group * own->levels.count;
    *figures = (ColumnFigures){0, 0, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    take_group(all, group);
    double total = 0;
    for (int64_t row = 0; row < all->frame->length; row++) {
        if (!(all->weights[row] > 0)) continue;
        *(is_missing_at(column, row) ? &figures->missing : &figures->rows) += count_at(all, row);
        if (!own->levels.count || is_missing_at(column, row)) continue;
        LevelFigures *level =
            &levels[column->kind == COLUMN_TEXT ? column->codes[row]
                                                : column_number(column, row) == 1];
        *level =
            (LevelFigures){level->count + count_at(all, row), level->share + all->weights[row]};
        total += all->weights[row];
    }
    for (int64_t k = 0; k < own->levels.count; k++) levels[k].share /= total;
    return own->kind == DESCRIBED_NUMBER ? describe_numbers(all, column, figures) : ODDS_OK;
}

/* Group b less group a, over the root of their mean variance. For levels it is the Mahalanobis
 * distance of Yang and Dalton (2012), which is √(s / (1 - s/4)) for s = Σ (q - p)² / ((p + q)/2).
 */
static double standardized_difference(const DescribedColumn *own, int64_t a, int64_t b) {
    if (own->kind == DESCRIBED_NUMBER)
        return (own->figures[b].mean - own->figures[a].mean) /
               (hypot(own->figures[a].deviation, own->figures[b].deviation) * M_SQRT1_2);
    const LevelFigures *p = own->shares + a * own->levels.count,
                       *q = own->shares + b * own->levels.count;
    double sum = 0;
    for (int64_t k = 0; k < own->levels.count; k++)
        if (p[k].share != q[k].share)
            sum += 2 * pow(q[k].share - p[k].share, 2) / (p[k].share + q[k].share);
    double size = sqrt(sum / fmax(1 - sum / 4, 0));
    return own->kind == DESCRIBED_FLAG && q[1].share < p[1].share ? -size : size;
}

static bool is_flag(const ModelFrame *frame, const Column *column) {
    bool seen = false;
    for (int64_t row = 0; row < frame->length; row++) {
        double x = column_number(column, row);
        if (isnan(x) || !(weight_at(frame->outcome.weights, row) > 0)) continue;
        if (x != 0 && x != 1) return false;
        seen = true;
    }
    return seen;
}

static odds_status describe_column(const Describing *all, const Column *column,
                                   DescribedColumn *own) {
    static const char *ZERO_AND_ONE[] = {"0", "1"};
    Arena *kept = &all->job->kept;
    int64_t classes = all->description->classes.count;
    *own = (DescribedColumn){arena_text(kept, column->name),
                             .figures = NEW(kept, ColumnFigures, classes + 1)};
    if (column->kind == COLUMN_TEXT)
        own->kind = DESCRIBED_LEVELS,
        own->levels =
            text_list_copy(kept, (TextList){(const char **)column->levels, column->level_count});
    else if (is_flag(all->frame, column))
        own->kind = DESCRIBED_FLAG, own->levels = (TextList){ZERO_AND_ONE, 2};
    own->shares = NEW(kept, LevelFigures, (classes + 1) * own->levels.count + 1);
    CHECK_MEMORY(all->job, kept);
    for (int64_t group = 0; group <= classes; group++) TRY(describe_group(all, column, group, own));
    double sum = 0;
    for (int64_t a = 1; a <= classes; a++)
        for (int64_t b = a + 1; b <= classes; b++)
            sum += classes == 2 ? standardized_difference(own, a, b)
                                : fabs(standardized_difference(own, a, b));
    own->standardized_difference = sum / ((double)(classes * (classes - 1)) / 2);
    return job_poll(all->job, false);
}

/* Raises a notice for a column that no table should list. */
static odds_status screen_column(Job *job, const ModelFrame *frame, int32_t index, bool *listed) {
    const Column *column = &frame->table->columns[index];
    const ColumnSpec *spec = &frame->specs[index];
    bool dates = spec->screening == SCREENED_DATES,
         idle = !spec->named && (dates || spec->screening == SCREENED_IDENTIFIER);
    *listed = !idle && column->level_count <= MOST_LEVELS;
    if (idle)
        return job_notice(job, dates ? "date" : "identifier", column->name,
                          "%s %s and is left out; to list it, name it in {features}",
                          EXCERPT(column->name),
                          dates ? "holds dates" : "looks like an identifier");
    if (!*listed)
        return job_notice(job, "identifier", column->name, "%s has over %d levels and is left out",
                          EXCERPT(column->name), MOST_LEVELS);
    if (column->kind == COLUMN_TEXT) return column_notice_similar_levels(job, column);
    if (spec->screening != SCREENED_CODES || spec->named) return ODDS_OK;
    return job_notice(
        job, "categorical", column->name,
        "%s holds a few whole numbers; if they are codes, not amounts, name it in {categorical}",
        EXCERPT(column->name));
}

static odds_status describe_frame(Job *job, const ModelFrame *frame, Description *description) {
    const Outcome *outcome = &frame->outcome;
    const char *pair[] = {outcome->negative, outcome->positive};
    Arena *kept = &job->kept;
    *description = (Description){
        outcome->target,
        .sampled = frame->outcome_spec->sampling_weights,
        text_list_copy(kept, outcome->classes.items ? outcome->classes : (TextList){pair, 2}),
        .rows_without_outcome = outcome->rows_without_outcome,
        layout_copy(kept, frame->table->layout),
        NEW(kept, DescribedColumn, frame->table->column_count)};
    if (frame->outcome_columns.weights >= 0)
        description->weights =
            arena_text(kept, frame->table->columns[frame->outcome_columns.weights].name);
    description->rows = NEW(kept, double, description->classes.count + 1);
    Describing all = {job, frame, description, NEW(&job->scratch, double, frame->length)};
    CHECK_MEMORY(job, &job->scratch);
    CHECK_MEMORY(job, kept);
    for (int64_t group = 0; group <= description->classes.count; group++) {
        take_group(&all, group);
        for (int64_t row = 0; row < frame->length; row++)
            description->rows[group] += count_at(&all, row);
    }
    for (int32_t j = 0; j < frame->table->column_count; j++) {
        bool listed = false;
        job_stage(job, "measuring", (double)j / frame->table->column_count);
        if (is_feature(frame, j)) TRY(screen_column(job, frame, j, &listed));
        if (listed)
            TRY(describe_column(&all, &frame->table->columns[j],
                                &description->columns[description->count++]));
    }
    return ODDS_OK;
}

static odds_status read_and_describe(Job *job, Backend *backend, Description *description) {
    const ModelFrame *frame = &backend->frame;
    TRY(backend->summarise(job, backend));
    TRY(frame_require_classes(job, frame));
    TRY(backend->settle(job, backend, false));
    if (frame->outcome.classes.count > MOST_DESCRIBED_CLASSES)
        return FAIL(job, ODDS_BAD_USAGE,
                    "describe takes a {target} of up to %d classes, and %s has %lld",
                    MOST_DESCRIBED_CLASSES, EXCERPT(frame->outcome.target),
                    (long long)frame->outcome.classes.count);
    int32_t features = 0;
    for (int32_t j = 0; j < frame->table->column_count; j++) features += is_feature(frame, j);
    if (features > MOST_COLUMNS || frame->table->sparse.column_count)
        return FAIL(job, ODDS_BAD_USAGE,
                    "describe takes a table of up to %d columns, and no sparse rows", MOST_COLUMNS);
    return describe_frame(job, frame, description);
}

/* The labels are the classes as they stand, unless the options make two of them. */
odds_status describe(Job *job, const Options *options, const odds_data *data,
                     Description *description) {
    OutcomeSpec outcome = options->outcome;
    outcome.trials = NULL;
    outcome.family = outcome.positive || outcome.versus ? FAMILY_BINOMIAL : FAMILY_MULTINOMIAL;
    if (outcome.family == FAMILY_BINOMIAL && outcome.order.count)
        return FAIL(job, ODDS_BAD_USAGE, "{order} cannot go with {positive} or {versus}");
    const FrameSpec spec = {options->frame.features, options->frame.ignore,
                            options->frame.categorical, .pairs = PAIRS_UNSET};
    Backend *backend;
    TRY(backend_local(job, data, 0, &backend));
    backend->frame = (ModelFrame){&spec, &outcome, .family = &BINOMIAL};
    odds_status status = read_and_describe(job, backend, description);
    backend_close(backend);
    return status;
}
