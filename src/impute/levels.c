/* The fit is to rows under random weights, the Bayesian bootstrap of Rubin (1981), so that
 * imputations differ as much as it is in doubt. */
#include <string.h>

#include "effect/learn.h"
#include "family/family.h"
#include "impute/draws.h"
#include "solve/solve.h"

static const double RIDGE = 0.1;      /* so that an optimum exists where a level is separated */
static const double SCORE_TOL = 0.02; /* far under the noise of the weights */

typedef struct {
    int32_t *codes;
    int classes;
    Random *random;
} Dealer;

static void deal_level(void *context, int64_t row, const double *probabilities) {
    const Dealer *dealer = context;
    double left = random_uniform(dealer->random);
    int level = 0;
    while (level < dealer->classes - 1 && (left -= probabilities[level]) >= 0) level++;
    dealer->codes[row] = level;
}

static odds_status open_rows(Job *job, const Draw *draw, const int32_t *codes, const Family *family,
                             Design *design, Rows **opened) {
    Arena *arena = &job->scratch;
    Observations rows = draw->rows;
    int64_t length = rows.table->rows;
    double *outcomes = NEW(arena, double, length), *weights = NEW(arena, double, length);
    Encoding others = *draw->plan, encoding;
    others.effects = NEW(arena, Effect, --others.effect_count);
    CHECK_MEMORY(job, arena);
    for (int32_t e = 0; e < others.effect_count; e++)
        others.effects[e] = draw->plan->effects[e + (e >= draw->input)];
    for (int64_t row = 0; row < length; row++) {
        outcomes[row] = codes[row];
        if (rows.weights[row] > 0) weights[row] = 1e-9 - log1p(-random_uniform(draw->random));
    }
    rows.outcomes = outcomes;
    rows.weights = weights;
    TRY(encoding_learn(job, rows.table, rows.columns, weights, &others, &encoding));
    TRY(design_build(job, &rows, &encoding, design));
    return family->open(job, family, design, false, opened);
}

odds_status draw_levels(Job *job, const Draw *draw, double *start, int32_t *codes) {
    Arena *arena = &job->scratch;
    int classes = draw->plan->inputs[draw->input].level_count;
    if (classes < 2) return ODDS_OK;
    Family family = family_of(FAMILY_MULTINOMIAL, classes, 0);
    Design design;
    Rows *rows;
    TRY(open_rows(job, draw, codes, &family, &design, &rows));
    if (rows->classes < 2) return ODDS_OK; /* the first draws were of that one level */
    bool *constant = NEW(arena, bool, design.terms.count),
         *exempt = NEW(arena, bool, design.terms.count);
    bool *held = NEW(arena, bool, rows->parameters), warm = false;
    double *ridge = NEW(arena, double, rows->parameters);
    CHECK_MEMORY(job, arena);
    exempt[0] = true;
    for (int32_t j = 1; j < design.terms.count; j++) constant[j] = design.terms.deviation[j] == 0;
    family.hold(rows, constant, exempt, held);
    for (int32_t p = 0; p < rows->parameters; p++) {
        ridge[p] = p < family.scores ? 0 : RIDGE;
        if (held[p]) start[p] = 0;
        warm |= start[p] != 0;
    }
    Solution solution;
    TRY(solve(job,
              &(Problem){rows, held, ridge, .hurried = true, .tol = 0.1, .score_tol = SCORE_TOL,
                         .max_iter = 200},
              warm ? start : NULL, &solution));
    memcpy(start, solution.theta, (size_t)rows->parameters * sizeof *start);
    return classes_visit(job, rows, start, draw->wanted, 1,
                         (RowVisitor){deal_level, &(Dealer){codes, classes, draw->random}});
}
