#include "predict/solve_for.h"

#include <math.h>

#include "base/distribution.h"
#include "base/number.h"
#include "model/score.h"

/* The search steps through u, where x - start is about scale · sinh u: finely near the start, and
 * then by factors out to the range of doubles. */
static const double FINE_STEP = 1.0 / 256, FINE_LIMIT = 6, COARSE_STEP = 0.25, LIMIT = 700;
static const double SCALE_IN_STRETCHES = 64;

typedef struct {
    const odds_model *model;
    Value *values;
    int32_t input;
    const Effect **effects; /* those that read the input */
    int32_t effect_count;
    double rest; /* what the other effects add to z */
    double goal;
    bool linear, stepped, logged;
    double scale;
} Equation;

static double add_effect_at(const Equation *equation, const Effect *effect, double z) {
    const Value *values = equation->values;
    return add_effect(equation->model, effect, values[effect->input],
                      values[effect_second_input(&equation->model->encoding, effect)], z);
}

/* What the input adds to z at x. */
static double part_at(const Equation *equation, double x) {
    /* A special value lies off the curve, so its neighbour stands for it. */
    if (is_special(&equation->model->encoding.inputs[equation->input], x))
        x = nextafter(x, INFINITY);
    equation->values[equation->input].number = x;
    double part = equation->input == equation->model->encoding.offset ? x : 0;
    for (int32_t k = 0; k < equation->effect_count; k++)
        part = add_effect_at(equation, equation->effects[k], part);
    return part;
}

static double excess_at(const Equation *equation, double x) {
    return equation->rest + part_at(equation, x) - equation->goal;
}

static void note_shape(Equation *equation, const Effect *effect) {
    const EffectType *type = effect_type(effect);
    bool squared =
        type->product && effect->input == effect_second_input(&equation->model->encoding, effect);
    equation->stepped |= type->has_levels;
    equation->logged |= type->logarithmic;
    if (squared || type->nonlinear) equation->linear = false;
    if (type->interpolates) equation->linear = false;
    for (int32_t k = 1; type->interpolates && k < effect->point_count;
         k++) /* the shortest stretch */
        equation->scale = fmin(k > 1 ? equation->scale : (double)INFINITY,
                               SCALE_IN_STRETCHES * (effect->points[k] - effect->points[k - 1]));
    if (effect->point_count && !type->interpolates && !type->flags_special)
        equation->scale = (effect->points[effect->point_count - 1] - effect->points[0]) / 2;
}

static odds_status set_up(Job *job, Equation *equation) {
    const Encoding *encoding = &equation->model->encoding;
    equation->effects = NEW(&job->scratch, const Effect *, encoding->effect_count);
    CHECK_MEMORY(job, &job->scratch);
    equation->rest = equation->model->terms.estimate[0];
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        if (effect->input != equation->input &&
            effect_second_input(encoding, effect) != equation->input) {
            equation->rest = add_effect_at(equation, effect, equation->rest);
            continue;
        }
        equation->effects[equation->effect_count++] = effect;
        note_shape(equation, effect);
    }
    if (encoding->offset != NONE && encoding->offset != equation->input)
        equation->rest += equation->values[encoding->offset].number;
    return ODDS_OK;
}

/* The excess is negative at one end and not at the other. Ends at neighbouring doubles. */
static double bisect(const Equation *equation, double a, double b) {
    bool negative_at_a = excess_at(equation, a) < 0;
    for (double middle = a / 2 + b / 2; middle != a && middle != b;) {
        if ((excess_at(equation, middle) < 0) == negative_at_a) a = middle;
        else b = middle;
        middle = a / 2 + b / 2;
    }
    return fabs(excess_at(equation, a)) <= fabs(excess_at(equation, b)) ? a : b;
}

typedef struct {
    double start;
    double nearest, next_nearest; /* solutions; NaN while there is none */
    double lowest, highest;       /* of the excess */
} Search;

static void keep_solution(Search *search, double x) {
    double distance = fabs(x - search->start);
    if (x == search->nearest) return;
    if (!(fabs(search->nearest - search->start) <= distance)) {
        search->next_nearest = search->nearest;
        search->nearest = x;
    } else if (!(fabs(search->next_nearest - search->start) <= distance)) {
        search->next_nearest = x;
    }
}

static void search_side(const Equation *equation, double direction, Search *search) {
    double start = search->start, previous = start, before = excess_at(equation, start), u = 0;
    if (before == 0) keep_solution(search, start);
    while (u < LIMIT) {
        u += u < FINE_LIMIT ? FINE_STEP : COARSE_STEP;
        double x = equation->logged ? expm1(log1p(start) + direction * u)
                                    : start + direction * equation->scale * sinh(u);
        double excess = excess_at(equation, x);
        if (!isfinite(excess)) return;
        search->lowest = fmin(search->lowest, fmin(before, excess));
        search->highest = fmax(search->highest, fmax(before, excess));
        if (before != 0 && (excess == 0 || (excess < 0) != (before < 0)))
            keep_solution(search, excess == 0 ? x : bisect(equation, previous, x));
        previous = x;
        before = excess;
    }
}

static odds_status solve_nonlinear(Job *job, const Equation *equation, const char *name,
                                   double start, double *x) {
    Search search = {start, NAN, NAN, NAN, NAN};
    search_side(equation, 1, &search);
    search_side(equation, -1, &search);
    *x = search.nearest;
    NumberText wanted = number_rounded(logistic(equation->goal), 6);
    if (isnan(*x))
        return FAIL(job, ODDS_BAD_USAGE,
                    "no value of %s gives the probability %s; for this case it runs from %s to %s",
                    name, wanted.text,
                    number_rounded(logistic(search.lowest + equation->goal), 4).text,
                    number_rounded(logistic(search.highest + equation->goal), 4).text);
    if (isnan(search.next_nearest)) return ODDS_OK;
    return job_notice(job, "several-solutions",
                      equation->model->encoding.inputs[equation->input].name,
                      "the probability is also %s at %s = %s; the solution shown is the nearest to "
                      "%s, and %s=VALUE seeks one near another value",
                      wanted.text, name, number_rounded(search.next_nearest, 6).text,
                      number_rounded(start, 6).text, name);
}

odds_status solve_for(Job *job, const odds_model *model, Value *values, int32_t input,
                      double probability) {
    Excerpt name = excerpt(span_of(model->encoding.inputs[input].name));
    double start = values[input].number, x = NAN;
    Equation equation = {.model = model,
                         .values = values,
                         .input = input,
                         .goal = logit(probability),
                         .linear = true,
                         .scale = start == 0 ? 1 : fabs(start)};
    TRY(set_up(job, &equation));
    if (equation.stepped)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{solve}: %s is cut into bins, so the probability moves in steps; explain the "
                    "case with a value in each bin",
                    name.text);
    if (equation.linear) {
        double at_zero = part_at(&equation, 0), slope = part_at(&equation, 1) - at_zero;
        x = (equation.goal - (equation.rest + at_zero)) / slope + 0.0;
        if (!isfinite(x))
            return FAIL(
                job, ODDS_BAD_USAGE,
                "{solve}: %s does not move the score of this case, whose probability stays %s",
                name.text, number_rounded(logistic(equation.rest + at_zero), 4).text);
    } else {
        TRY(solve_nonlinear(job, &equation, name.text, start, &x));
    }
    values[input].number = x;
    return ODDS_OK;
}
