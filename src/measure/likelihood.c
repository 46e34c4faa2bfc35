/* Log loss, and the logistic regression of the outcome on z by Newton's method. */
#include "base/parallel.h"
#include "kernel/kernel.h"
#include "measure/figures.h"

enum { BLOCK_ROWS = 256, MAX_STEPS = 200, MAX_HALVINGS = 30 };

/* Newton's error squares, so the step that is this small leaves about 1e-12. */
static const double LAST_STEP = 1e-6;

/* The margin is height + slope · (z - centre). */
typedef struct {
    double height, slope, centre;
} Line;

/* The loss with its gradient and Hessian in the height (0) and the slope (1). */
typedef struct {
    double loss, g0, g1, h00, h01, h11;
} LineSums;

typedef struct {
    Job *job;
    Scores scores; /* as logits */
    const Ranking *ranking;
    Line line;
    LineSums of_slice[MAX_SLICES];
    LineSums as_given; /* of the line z itself, at which both fits start */
} Regression;

static void sum_slice(void *context, int64_t index, int worker) {
    (void)worker;
    Regression *regression = context;
    const Scores *scores = &regression->scores;
    const Kernels *kernel = kernels();
    Line line = regression->line;
    Slice slice = slice_at(scores->count, index);
    LineSums sums = {0};
    for (int64_t first = slice.first; first < slice.end; first += BLOCK_ROWS) {
        int rows = slice.end - first < BLOCK_ROWS ? (int)(slice.end - first) : BLOCK_ROWS;
        const double *weights = scores->weights ? scores->weights + first : NULL;
        double x[BLOCK_ROWS], margin[BLOCK_ROWS], residual[BLOCK_ROWS], curvature[BLOCK_ROWS];
        for (int i = 0; i < rows; i++) {
            x[i] = weights && weights[i] == 0 ? 0 : scores->values[first + i] - line.centre;
            margin[i] = line.height + line.slope * x[i];
        }
        sums.loss +=
            kernel->link(rows, margin, scores->outcomes + first, weights, residual, curvature);
        for (int i = 0; i < rows; i++) {
            sums.g0 += residual[i];
            sums.g1 += residual[i] * x[i];
            sums.h00 += curvature[i];
            sums.h01 += curvature[i] * x[i];
            sums.h11 += curvature[i] * x[i] * x[i];
        }
    }
    regression->of_slice[index] = sums;
}

static odds_status sum_rows(Regression *regression, Line line, LineSums *sums) {
    int64_t slices = slice_count(regression->scores.count);
    regression->line = line;
    TRY(parallel_for(regression->job, slices, sum_slice, regression));
    *sums = (LineSums){0};
    for (const LineSums *part = regression->of_slice; part < regression->of_slice + slices; part++)
        *sums = (LineSums){sums->loss + part->loss, sums->g0 + part->g0,   sums->g1 + part->g1,
                           sums->h00 + part->h00,   sums->h01 + part->h01, sums->h11 + part->h11};
    return ODDS_OK;
}

static double logit_of(const Regression *regression, double value) {
    return regression->ranking->logits ? value : logit(value);
}

static double base_logit(const Ranking *ranking) {
    return log(ranking->positives.total / ranking->negatives.total);
}

/* The gradient rises with the intercept, and is 0 somewhere between the intercepts that give the
 * base rate to the highest and to the lowest row. Bisection takes over where Newton strays. */
static odds_status fit_intercept(Regression *regression, Recalibration *fit) {
    const Ranking *ranking = regression->ranking;
    double low = base_logit(ranking) - logit_of(regression, ranking->highest);
    double high = base_logit(ranking) - logit_of(regression, ranking->lowest);
    double intercept = fmin(fmax(0, low), high), last_move = INFINITY;
    for (int steps = 0; steps < MAX_STEPS; steps++) {
        LineSums sums = regression->as_given;
        if (intercept != 0) TRY(sum_rows(regression, (Line){intercept, 1, 0}, &sums));
        double step = sums.g0 == 0 ? 0 : -sums.g0 / sums.h00;
        if (fabs(step) <= LAST_STEP) {
            *fit = (Recalibration){intercept + step, 1, 1 / sqrt(sums.h00)};
            break;
        }
        *(sums.g0 > 0 ? &high : &low) = intercept;
        double next = intercept + step;
        if (!(next >= low && next <= high && fabs(step) < 0.9 * last_move))
            next = low / 2 + high / 2;
        last_move = fabs(next - intercept);
        intercept = next;
    }
    return ODDS_OK;
}

/* Damped Newton steps from `line`. Each moves the centre to the mean z by curvature, where the
 * Hessian is diagonal. Leaves `fit` as it is if they do not converge. */
static odds_status descend(Regression *regression, Line line, LineSums sums, Recalibration *fit) {
    const Ranking *ranking = regression->ranking;
    double range = logit_of(regression, ranking->highest) - logit_of(regression, ranking->lowest);
    for (int steps = 0; steps < MAX_STEPS; steps++) {
        double shift = sums.h01 / sums.h00, spread = sums.h11 - shift * sums.h01;
        double rise = -sums.g0 / sums.h00, turn = -(sums.g1 - shift * sums.g0) / spread;
        if (!(spread > 0 && isfinite(spread + rise + turn))) break;
        line = (Line){line.height + line.slope * shift, line.slope, line.centre + shift};
        if (fabs(rise) <= LAST_STEP && fabs(turn) <= LAST_STEP * (fabs(line.slope) + 1 / range)) {
            double slope = line.slope + turn;
            *fit =
                (Recalibration){line.height + rise - slope * line.centre, slope, 1 / sqrt(spread)};
            break;
        }
        double bound = sums.loss * (1 + 1e-10); /* the last steps gain less than rounding */
        Line next;
        int halvings = 0;
        do {
            if (halvings == MAX_HALVINGS) return ODDS_OK;
            double size = ldexp(1, -halvings++);
            next = (Line){line.height + size * rise, line.slope + size * turn, line.centre};
            TRY(sum_rows(regression, next, &sums));
        } while (!(sums.loss <= bound));
        line = next;
    }
    return ODDS_OK;
}

static bool reaches_above(const RankedClass *some, const RankedClass *others) {
    return some->keys[0] < others->keys[others->count - 1];
}

/* The estimate exists if the classes overlap. Scores as they stand are most often near it; the
 * level line is the start for those so extreme that no row has curvature. */
static odds_status fit_line(Regression *regression, Recalibration *fit) {
    const Ranking *ranking = regression->ranking;
    if (!reaches_above(&ranking->positives, &ranking->negatives) ||
        !reaches_above(&ranking->negatives, &ranking->positives))
        return ODDS_OK;
    TRY(descend(regression, (Line){.slope = 1}, regression->as_given, fit));
    if (!isnan(fit->slope)) return ODDS_OK;
    double middle = logit_of(regression, ranked_value(&ranking->positives, 0.5));
    Line level = {base_logit(ranking), 0, middle};
    LineSums sums;
    TRY(sum_rows(regression, level, &sums));
    return descend(regression, level, sums, fit);
}

static odds_status fit(Regression *regression, bool hold_slope, Recalibration *line) {
    const Ranking *ranking = regression->ranking;
    *line = (Recalibration){NAN, NAN, NAN};
    bool finite = isfinite(logit_of(regression, ranking->highest)) &&
                  isfinite(logit_of(regression, ranking->lowest));
    if (!finite || ranking->positives.count == 0 || ranking->negatives.count == 0) return ODDS_OK;
    return hold_slope ? fit_intercept(regression, line) : fit_line(regression, line);
}

typedef struct {
    const Scores *scores;
    double *logits;
    double loss[MAX_SLICES];
} Conversion;

/* The loss comes from the probabilities themselves, as 0 and 1 have no finite logit. */
static void convert_slice(void *context, int64_t index, int worker) {
    (void)worker;
    Conversion *conversion = context;
    const Scores *scores = conversion->scores;
    Slice slice = slice_at(scores->count, index);
    double loss = 0;
    for (int64_t row = slice.first; row < slice.end; row++) {
        RowWeight weight = row_weight(scores, row);
        double log_p = log(scores->values[row]), log_q = log1p(-scores->values[row]);
        conversion->logits[row] = log_p - log_q;
        if (weight.of[POSITIVE] > 0) loss -= weight.of[POSITIVE] * log_p;
        if (weight.of[NEGATIVE] > 0) loss -= weight.of[NEGATIVE] * log_q;
    }
    conversion->loss[index] = loss;
}

/* Also gives the summed loss of the scores as they stand. */
static odds_status begin_regression(Job *job, const Scores *scores, const Ranking *ranking,
                                    Regression *regression, double *loss) {
    *regression = (Regression){.job = job, .scores = *scores, .ranking = ranking};
    Conversion conversion = {.scores = scores};
    if (!scores->logits) {
        conversion.logits = NEW(&job->scratch, double, scores->count);
        CHECK_MEMORY(job, &job->scratch);
        TRY(parallel_for(job, slice_count(scores->count), convert_slice, &conversion));
        regression->scores.values = conversion.logits;
        regression->scores.logits = true;
    }
    TRY(sum_rows(regression, (Line){.slope = 1}, &regression->as_given));
    *loss = scores->logits ? regression->as_given.loss : 0;
    for (int s = 0; s < MAX_SLICES; s++) *loss += conversion.loss[s];
    return ODDS_OK;
}

static double entropy_term(double share) {
    return share == 0 || share == 1 ? 0 : -share * log(share);
}

odds_status measure_likelihood(Job *job, const Scores *scores, const Ranking *ranking, double level,
                               Evaluation *evaluation) {
    Regression regression;
    Recalibration free_slope, held_slope;
    double loss = 0;
    TRY(begin_regression(job, scores, ranking, &regression, &loss));
    TRY(fit(&regression, false, &free_slope));
    TRY(fit(&regression, true, &held_slope));

    double positives = ranking->positives.total, negatives = ranking->negatives.total;
    double rows = positives + negatives;
    evaluation->log_loss = isfinite(loss) ? loss / rows : NAN;
    evaluation->baseline_log_loss = entropy_term(positives / rows) + entropy_term(negatives / rows);
    double critical = normal_critical(level);
    evaluation->line = free_slope;
    evaluation->calibration_slope = free_slope.slope;
    evaluation->calibration_slope_ci_low = free_slope.slope - critical * free_slope.error;
    evaluation->calibration_slope_ci_high = free_slope.slope + critical * free_slope.error;
    evaluation->calibration_intercept = held_slope.intercept;
    evaluation->calibration_intercept_ci_low = held_slope.intercept - critical * held_slope.error;
    evaluation->calibration_intercept_ci_high = held_slope.intercept + critical * held_slope.error;
    return ODDS_OK;
}

odds_status measure_recalibration(Job *job, const Scores *scores, bool hold_slope,
                                  Recalibration *line) {
    Arena mark = job->scratch;
    Ranking ranking;
    Regression regression;
    double loss = 0;
    TRY(ranking_make(job, scores, &ranking));
    TRY(begin_regression(job, scores, &ranking, &regression, &loss));
    TRY(fit(&regression, hold_slope, line));
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
