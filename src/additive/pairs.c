/* Looks at every pair of columns in a coarse table of the residuals, and has the best judged. */
#include <stdlib.h>
#include <string.h>

#include "additive/search.h"
#include "base/parallel.h"
#include "base/spool.h"

enum { MOST_JUDGED = 40, ROWS_AT_ONCE = 1024 };
static const double LEAST_SUPPORT = 2.5;

typedef struct {
    int32_t input;
    double strength;
} Partner;

typedef Pair Cell; /* the sums of its residuals and curvatures */

typedef struct {
    Additive *additive;
    Partner *partners;
    int32_t count;
    uint8_t *nearest; /* by partner and row: the knot of its coarsest axis */
    Cell *tables;     /* by worker: room for one partner's pairs */
    int64_t room;
    Candidate *candidates;
} Screen;

static const Axis *coarsest(const Screen *screen, int64_t partner) {
    return screen->additive->features[screen->partners[partner].input].axes[0];
}

static int strongest_first(const void *left, const void *right) {
    const Partner *a = left, *b = right;
    if (a->strength != b->strength) return a->strength < b->strength ? 1 : -1;
    return a->input - b->input;
}

/* Roughly, the variance of what it adds to the score. */
static double strength_of(const Additive *additive, int32_t input) {
    const Effect *effect = additive->features[input].effect;
    const Component *bend = component_of(additive, BEND, input);
    double sum = bend ? bend->square / bend->size : 0;
    for (int32_t j = effect->first; j < effect->first + effect->width; j++)
        sum += pow(additive->beta[j], 2) * additive->design->terms.scaled.variance[j];
    return sum;
}

static void choose_partners(Screen *screen) {
    const Additive *additive = screen->additive;
    for (int32_t i = 0; i < additive->problem->encoding->input_count; i++)
        if (additive->features[i].bending.pairable && additive->features[i].axes[0])
            screen->partners[screen->count++] = (Partner){i, strength_of(additive, i)};
    if (screen->count <= MOST_PAIRED_COLUMNS) return;
    qsort(screen->partners, (size_t)screen->count, sizeof(Partner), strongest_first);
    screen->count = MOST_PAIRED_COLUMNS;
}

static void find_nearest(void *context, int64_t partner, int worker) {
    (void)worker;
    const Screen *screen = context;
    int64_t length = screen->additive->design->length;
    uint8_t *nearest = screen->nearest + partner * length;
    Spot room[SPOTS_AT_ONCE];
    for (int64_t first = 0; first < length; first += SPOTS_AT_ONCE) {
        int rows = spots_from(first, length);
        const Spot *spots = axis_spots(coarsest(screen, partner), first, rows, room);
        for (int i = 0; i < rows; i++)
            nearest[first + i] = (uint8_t)spot_knot(spots[i] + (1U << (SHARE_BITS - 1)));
        spool_shed(screen->additive->job);
    }
}

/* The tables of one partner with each earlier one lie side by side: a row for each of its knots. */
static void tabulate(const Screen *screen, int64_t partner, int width, int worker, Cell *table) {
    const Additive *additive = screen->additive;
    int64_t length = additive->design->length;
    for (int64_t first = 0; first < length; first += ROWS_AT_ONCE) {
        int rows = (int)(length - first < ROWS_AT_ONCE ? length - first : ROWS_AT_ONCE);
        Cell cells[ROWS_AT_ONCE];
        int32_t starts[ROWS_AT_ONCE];
        for (int i = 0; i < rows; i++) {
            cells[i] = (Cell){additive->residual[first + i], additive->curvature[first + i]};
            starts[i] = screen->nearest[partner * length + first + i] * width;
        }
        Cell *own = table;
        for (int64_t other = 0; other < partner; own += coarsest(screen, other++)->count) {
            const uint8_t *nearest = screen->nearest + other * length + first;
            int i = 0;
            for (; i + ABREAST <= rows; i += ABREAST) {
                int32_t places[ABREAST];
                _Pragma("GCC unroll 8") for (int k = 0; k < ABREAST; k++) places[k] =
                    starts[i + k] + nearest[i + k];
                _Pragma("GCC unroll 8") for (int k = 0; k < ABREAST; k++) own[places[k]] +=
                    cells[i + k];
            }
            for (; i < rows; i++) own[starts[i] + nearest[i]] += cells[i];
        }
        if (job_interrupted(additive->job, worker)) return;
    }
}

static bool was_taken(const Additive *additive, const Candidate *candidate) {
    for (int32_t k = 0; k < additive->pairs_taken; k++) {
        const int32_t *pair = additive->taken_pairs[k];
        if (pair[0] == candidate->inputs[0] && pair[1] == candidate->inputs[1]) return true;
    }
    return false;
}

static void screen_partner(void *context, int64_t task, int worker) {
    const Screen *screen = context;
    const Additive *additive = screen->additive;
    Evidence *evidence = &additive->evidence[worker];
    int64_t partner = screen->count - 1 - task; /* the longest first */
    const Axis *own = coarsest(screen, partner);
    Cell *table = screen->tables + worker * screen->room;
    int width = 0;
    for (int64_t other = 0; other < partner; other++) width += coarsest(screen, other)->count;
    memset(table, 0, (size_t)width * (size_t)own->count * sizeof *table);
    tabulate(screen, partner, width, worker, table);
    for (int64_t other = 0; other < partner; table += coarsest(screen, other++)->count) {
        int32_t a = own->input, b = coarsest(screen, other)->input;
        Candidate *candidate = &screen->candidates[partner * (partner - 1) / 2 + other];
        *candidate = (Candidate){SURFACE, .inputs = {a < b ? a : b, a < b ? b : a}};
        Grid grid = candidate_grid(additive, candidate);
        candidate->verdict.complexity = INFINITY;
        if (grid_size(grid) > MOST_GRID_VALUES || was_taken(additive, candidate)) continue;
        evidence->dispersion = dispersion_of_grid(additive, grid);
        evidence_open(evidence, grid, prior_range(SURFACE));
        for (int j = 0; j < grid_size(grid); j++) {
            int outer = j / grid.inner->count, inner = j % grid.inner->count;
            Cell cell =
                grid.outer == own ? table[outer * width + inner] : table[inner * width + outer];
            evidence->pull[j] = cell[0];
            band_column(evidence->hessian, j)[0] = cell[1];
        }
        evidence_close(evidence, NULL);
        candidate->verdict = evidence_best(evidence, 0, MOST_FIRST_VARIANCE);
    }
}

static odds_status screen_pairs(Screen *screen, int64_t pairs) {
    Job *job = screen->additive->job;
    int64_t width = 0, widest = 0;
    for (int32_t k = 0; k < screen->count; k++) {
        width += coarsest(screen, k)->count;
        if (coarsest(screen, k)->count > widest) widest = coarsest(screen, k)->count;
    }
    screen->room = width * widest;
    screen->candidates = NEW(&job->scratch, Candidate, pairs);
    screen->tables = NEW(&job->scratch, Cell, screen->room * job->threads);
    screen->nearest = NEW_ARRAYS(job, uint8_t, screen->count, screen->additive->design->length);
    CHECK_MEMORY(job, &job->scratch);
    TRY(parallel_for(job, screen->count, find_nearest, screen));
    TRY(parallel_for(job, screen->count - 1, screen_partner, screen));
    candidates_sort(screen->candidates, pairs);
    return ODDS_OK;
}

/* Among m pairs of noise the k-th best has a Bayes factor of about m / k, so this keeps the share
 * of false ones low (Benjamini and Hochberg 1995). */
static double least_support(int64_t pairs, int64_t surfaces) {
    return fmax(log((double)pairs / (double)(surfaces + 1)) + 0.5, LEAST_SUPPORT);
}

odds_status search_pairs(Additive *additive, int *added) {
    Job *job = additive->job;
    int64_t surfaces = 0;
    FOR_GRIDS (component, additive) surfaces += component->kind == SURFACE;
    if (surfaces >= additive->problem->most_pairs) return ODDS_OK;
    Arena mark = job->scratch;
    Screen screen = {additive, .partners = NEW(&job->scratch, Partner,
                                               additive->problem->encoding->input_count)};
    CHECK_MEMORY(job, &job->scratch);
    choose_partners(&screen);
    int64_t pairs = (int64_t)screen.count * (screen.count - 1) / 2, judged = 0;
    if (pairs) TRY(screen_pairs(&screen, pairs));
    while (judged < pairs && judged < MOST_JUDGED &&
           log_bayes_factor(screen.candidates[judged].verdict) >
               (pairs > MOST_JUDGED ? 0 : -(double)INFINITY))
        judged++;
    if (judged) TRY(candidates_judge(additive, screen.candidates, judged));
    for (int64_t k = 0; k < judged && surfaces < additive->problem->most_pairs &&
                        additive->pairs_taken < MOST_PAIRS_TAKEN;
         k++) {
        Candidate *candidate = &screen.candidates[k];
        bool admitted;
        TRY(candidate_admit(additive, candidate, least_support(pairs, surfaces), &admitted));
        if (!admitted) continue;
        memcpy(additive->taken_pairs[additive->pairs_taken++], candidate->inputs,
               sizeof candidate->inputs);
        for (int side = 0; side < 2; side++) TRY(require_bend(additive, candidate->inputs[side]));
        surfaces++;
        ++*added;
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
