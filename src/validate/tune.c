/* Chooses C by cross-validation, from as few points of a grid as will do: long strides until the
 * lowest loss is bracketed, and then parabolas through it. The loss may fall again after it has
 * turned, as when the signal is in a column of small units or in the difference of two alike. So
 * some folds scout the lighter penalties, and call the others wherever it does. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "validate/walk.h"

enum { POINTS_PER_DECADE = 6, MOST_POINTS = 300 };
static const double CLEAR_CHANGE = 1e-4; /* of the held-out loss, relative */
static const double CLIFF = 1.1;
static const double NEARLY_FITTED = 0.02; /* of the null model's loss: nothing is left to learn */

typedef struct {
    int step; /* along the grid, from its strongest penalty */
    Visit visit;
} Stop;

typedef struct {
    Job *job;
    Walk walk;
    int stride;
    Stop stops[MOST_POINTS]; /* in rising C */
    int count;
} Search;

static double c_at(const Search *search, int step) {
    double first = floor(POINTS_PER_DECADE * log10(search->walk.strongest_c)), c = 1;
    (void)number_parse(number_rounded(pow(10, (first + step) / POINTS_PER_DECADE), 3).text, &c);
    return c;
}

static double loss_at(const Stop *stop) {
    return stop->visit.point.log_loss;
}

static bool is_clearly_lower(double loss, double than) {
    return loss < than * (1 - CLEAR_CHANGE);
}

static bool has_room(const Search *search) {
    return search->count < MOST_POINTS;
}

static const Stop *lowest(const Search *search) {
    const Stop *best = search->stops;
    for (const Stop *stop = best; stop < search->stops + search->count; stop++)
        if (loss_at(stop) < loss_at(best)) best = stop;
    return best;
}

static const Stop *lightest(const Search *search) {
    return &search->stops[search->count - 1];
}

static odds_status stop_at(Search *search, int step) {
    int place = 0;
    while (place < search->count && search->stops[place].step < step) place++;
    if (!has_room(search) || (place < search->count && search->stops[place].step == step))
        return ODDS_OK;
    Stop *stop = &search->stops[place];
    memmove(stop + 1, stop, (size_t)(search->count++ - place) * sizeof *stop);
    stop->step = step;
    TRY(walk_to(search->job, &search->walk, c_at(search, step), search->walk.count, &stop->visit));
    const Estimate *unfinished = stop->visit.unfinished;
    return unfinished ? estimate_notice_unfinished(search->job, unfinished) : ODDS_OK;
}

/* From `step` on, for as long as the loss falls. */
static odds_status go_lighter(Search *search, int step) {
    TRY(stop_at(search, step));
    for (bool falling = true; falling && has_room(search);) {
        TRY(stop_at(search, step += search->stride));
        falling = is_clearly_lower(loss_at(lightest(search)), loss_at(lightest(search) - 1));
    }
    return ODDS_OK;
}

/* A stronger penalty only raises the training loss, and unseen rows do no better than that. */
static odds_status go_stronger(Search *search, double std_errors) {
    for (const Stop *first = search->stops; first->step > 0 && has_room(search);) {
        const PathPoint *best = &lowest(search)->visit.point;
        if (first->visit.training_loss > best->log_loss + std_errors * best->std_error) break;
        TRY(stop_at(search, first->step > search->stride ? first->step - search->stride : 0));
    }
    return ODDS_OK;
}

/* The lowest step of the parabola through a stop and its neighbours, if that is beside the best
 * stop, and promises a clearly lower loss; else the best's own step. */
static int vertex_around(const Search *search, const Stop *middle, const Stop *best) {
    if (middle <= search->stops || middle >= lightest(search)) return best->step;
    int left = middle->step - middle[-1].step, right = middle[1].step - middle->step;
    double fall = (loss_at(middle - 1) - loss_at(middle)) / left;
    double rise = (loss_at(middle + 1) - loss_at(middle)) / right;
    double bend = (fall + rise) / (left + right), offset = (fall - bend * left) / (2 * bend);
    double step = round(middle->step + offset);
    bool beside =
        step > best[-(best > search->stops)].step && step < best[best < lightest(search)].step;
    double promised = loss_at(middle) - 2 * bend * offset * offset;
    return beside && is_clearly_lower(promised, loss_at(best)) ? (int)step : best->step;
}

/* Halfway to the next stop, if the loss there is too far up for a parabola, or none can be drawn.
 */
static int beside_a_cliff(const Search *search, const Stop *best) {
    if (best == lightest(search)) return best->step;
    bool steep = best == search->stops ? is_clearly_lower(loss_at(best), loss_at(best + 1))
                                       : loss_at(best + 1) > CLIFF * loss_at(best);
    return steep ? (best->step + best[1].step) / 2 : best->step;
}

/* The loss is steep on the strong side and flat on the light one, so one parabola can mislead. */
static odds_status close_in(Search *search) {
    while (has_room(search)) {
        const Stop *best = lowest(search);
        int step = vertex_around(search, best, best);
        if (step == best->step && best > search->stops)
            step = vertex_around(search, best - 1, best);
        if (step == best->step) step = vertex_around(search, best + 1, best);
        if (step == best->step) step = beside_a_cliff(search, best);
        if (step == best->step) break;
        TRY(stop_at(search, step));
    }
    return ODDS_OK;
}

/* *step becomes the next one at which the scouts' loss falls, or NONE. No bound on C is safe here:
 * one far-out cell can leave the rest of its column a millionth of the deviation. */
static odds_status scout(Search *search, int *step) {
    Walk *walk = &search->walk;
    /* Without a whole Hessian, fits under a light penalty are dear. */
    double last_c =
        fmin(walk->light_c * (walk->rows->parameters > MOST_DENSE_TERMS ? 1 : 1e8), 1e280);
    double fitted = NEARLY_FITTED * walk->rows->fit_null(walk->rows, NULL) / walk->rows->weight;
    int decades = walk->scouts < walk->count ? 2 : 1;
    Visit visit = lightest(search)->visit;
    *step = lightest(search)->step;
    while (visit.point.c <= last_c && !visit.unfinished && visit.training_loss >= fitted) {
        double before = visit.scouts_loss;
        *step += decades * POINTS_PER_DECADE;
        TRY(walk_to(search->job, walk, c_at(search, *step), walk->scouts, &visit));
        if (is_clearly_lower(visit.scouts_loss, before)) return ODDS_OK;
    }
    *step = NONE;
    return ODDS_OK;
}

/* The best ridge is about the same however many the rows, and the best lasso grows as their root.
 * The strongest of either grows as the rows do. */
static odds_status find_lowest(Search *search, bool lasso) {
    double rows = (double)search->walk.rows->count;
    double decades = fmax(log10(lasso ? sqrt(rows) / 4 : rows / 10), 0);
    search->stride = lasso ? POINTS_PER_DECADE / 2 : POINTS_PER_DECADE;
    TRY(go_lighter(search, (int)(POINTS_PER_DECADE * decades)));
    TRY(go_stronger(search, 0));
    for (int step; has_room(search);) {
        TRY(close_in(search));
        TRY(scout(search, &step));
        if (step == NONE) break;
        TRY(stop_at(search, step - POINTS_PER_DECADE));
        TRY(go_lighter(search, step));
    }
    return ODDS_OK;
}

/* The one-standard-error rule of Breiman and others (1984), by bisection. */
static odds_status find_strongest_near(Search *search, double *c) {
    TRY(go_stronger(search, 1));
    for (;;) {
        const PathPoint *best = &lowest(search)->visit.point;
        const Stop *near = search->stops;
        while (loss_at(near) > best->log_loss + best->std_error) near++;
        *c = near->visit.point.c;
        if (near == search->stops || near[-1].step + 1 == near->step || !has_room(search))
            return ODDS_OK;
        TRY(stop_at(search, (near[-1].step + near->step) / 2));
    }
}

odds_status tune_c(Job *job, const Learner *learner, Subset rows, Tuning *tuning) {
    Strength strength = learner->spec->strength;
    *tuning = (Tuning){.c = strength.c};
    if (strength.choice == C_FIXED) return ODDS_OK;
    Arena mark = job->scratch;
    Folds *folds;
    TRY(learner->backend->split(job, learner->backend, rows, learner->inner, &folds));
    if (!folds->count)
        return job_notice(job, "not-tuned", NULL,
                          "%s too few rows of one class to choose C by folds, so it is 1",
                          rows.folds ? "a fold leaves" : "there are");
    Search search = {.job = job};
    TRY(walk_open(job, learner, folds, &search.walk));
    TRY(find_lowest(&search, l1_ratio_of(learner->spec) > 0));
    if (strength.choice == C_1SE || !rows.folds) TRY(find_strongest_near(&search, &tuning->c));
    if (strength.choice != C_1SE) tuning->c = lowest(&search)->visit.point.c;
    if (!rows.folds) {
        tuning->path = NEW(&job->kept, PathPoint, search.count);
        CHECK_MEMORY(job, &job->kept);
        for (int k = 0; k < search.count; k++) tuning->path[k] = search.stops[k].visit.point;
        tuning->path_count = search.count;
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
