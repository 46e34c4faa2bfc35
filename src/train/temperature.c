#include "train/temperature.h"

#include <math.h>

#include "predict/class_batch.h"

enum { MOST_STEPS = 200 };
static const double TOLERANCE = 1e-10;

/* Of the loss Σ w·(log Σₖ exp(s·zₖ) - s·z_own), which is convex in the slope s. */
typedef struct {
    const ClassScores *scores;
    double slope, gradient, curvature;
    bool some_wrong, some_differ; /* a row whose own score is not the top; one with two scores */
} Derivatives;

static void add_row(void *context, int64_t row, const double *z) {
    Derivatives *at = context;
    const ClassScores *scores = at->scores;
    double top = z[likeliest_class(z, scores->classes)], total = 0, mean = 0, square = 0;
    for (int k = 0; k < scores->classes; k++) {
        double gap = z[k] - top, share = exp(at->slope * gap);
        total += share;
        mean += share * gap;
        square += share * gap * gap;
        at->some_differ |= gap < 0;
    }
    mean /= total;
    double own = z[(int)scores->outcomes[row]] - top;
    double weight = scores->weights ? scores->weights[row] : 1;
    at->gradient += weight * (mean - own);
    at->curvature += weight * (square / total - mean * mean);
    at->some_wrong |= own < 0;
}

static odds_status differentiate(Job *job, const LabelledRows *rows, double slope,
                                 Derivatives *at) {
    *at = (Derivatives){&rows->of_classes, .slope = slope};
    return class_batch_visit(job, rows->class_batch, false, (RowVisitor){add_row, at});
}

static odds_status refuse(Job *job, const LabelledRows *rows, const char *reason,
                          const char *remedy) {
    return FAIL(job, ODDS_NO_FIT, "in %s %s, so no temperature is best; %s",
                rows->table->layout.file, reason, remedy);
}

/* Newton's method, kept within a bracket of the root. */
odds_status temperature_slope(Job *job, const LabelledRows *rows, double *slope) {
    Derivatives at;
    TRY(differentiate(job, rows, 0, &at));
    if (!at.some_differ)
        return refuse(job, rows, "every class has the same score", "fit with a weaker penalty");
    if (!at.some_wrong)
        return refuse(job, rows, "the model gets every row right", "give more rows");
    if (at.gradient >= 0)
        return refuse(job, rows, "the rows go against the model", "check the columns' meaning");
    double low = 0, high = INFINITY;
    *slope = 1;
    for (int step = 0; step < MOST_STEPS; step++) {
        TRY(differentiate(job, rows, *slope, &at));
        if (!isfinite(at.gradient)) break;
        *(at.gradient < 0 ? &low : &high) = *slope;
        double next = *slope - at.gradient / at.curvature;
        if (!(next > 0 && next >= low && next <= fmin(high, 4 * *slope)))
            next = isinf(high) ? 4 * *slope : (low + high) / 2;
        bool settled = fabs(next - *slope) <= TOLERANCE * *slope;
        *slope = next;
        if (settled) return ODDS_OK;
    }
    return refuse(job, rows, "the scores are too extreme", "check the columns' units");
}
