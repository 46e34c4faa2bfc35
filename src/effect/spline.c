/* A restricted cubic spline (Stone and Koo 1985; Harrell 2015, section 2.4.5): the number, then a
 * cubic term for each knot but the last two, divided by the square of the knots' range. */
#include "effect/spline.h"

#include "effect/kinds.h"

static int64_t width(const Encoding *encoding, const Effect *effect) {
    (void)encoding;
    return effect->point_count - 1;
}

/* Harrell's quantiles: evenly spaced, with the outer two further out as they grow in number. */
static double learn(const Sample *sample, int index, int count) {
    double outer = count == 3 ? 0.1 : count < 7 ? 0.05 : 0.025;
    return sample_quantile(sample, outer + (1 - 2 * outer) * index / (count - 1));
}

static Curve curve_of(const double *knots, int count, int32_t index) {
    double knot = knots[index - 1], penultimate = knots[count - 2];
    double last = knots[count - 1], range = last - knots[0];
    return (Curve){knot, penultimate, last, range,
                   3 * ((last - knot) / range) * ((penultimate - knot) / range)};
}

static double cube_above_zero(double u) {
    return u > 0 ? u * u * u : 0;
}

/* From the last knot on it is a line, which is written as one so that no cubes cancel. */
static double curve_at(Curve curve, double x) {
    double inside = fmin(x, curve.last);
    double cubes = cube_above_zero((inside - curve.knot) / curve.range) -
                   cube_above_zero((inside - curve.penultimate) / curve.range) *
                       (curve.last - curve.knot) / (curve.last - curve.penultimate);
    return cubes * curve.range + curve.slope * (x - inside);
}

void spline_terms(const double *knots, int count, double x, double *terms) {
    terms[0] = x;
    for (int j = 1; j < count - 1; j++) terms[j] = curve_at(curve_of(knots, count, j), x);
}

static void evaluate(const EffectCells *cells, Entries *entries) {
    const Effect *effect = cells->effect;
    entries->count = effect->width;
    for (int j = 0; j < effect->width; j++) entries->terms[j] = effect->first + j;
    spline_terms(effect->points, effect->point_count, cells->x, entries->values);
}

static const char *term_name(Arena *arena, EffectTerm term) {
    return arena_format(arena, "%s%.*s", input_name(term), term.index, "''''''''''''");
}

static void lower(EffectTerm term, int32_t stride, Summand *summand) {
    Factor factor = {.kind = term.index ? FACTOR_CURVE : FACTOR_NUMBER};
    if (term.index)
        factor.curve = curve_of(term.effect->points, term.effect->point_count, term.index);
    add_factor(summand, term, stride, factor);
}

const EffectType SPLINE_EFFECT = {.name = "spline",
                                  .saved_as = "spline",
                                  .option = "spline",
                                  .nonlinear = true,
                                  .joint = true,
                                  .points_name = "knots",
                                  .fewest_points = 3,
                                  .most_points = MAX_KNOTS,
                                  .width = width,
                                  .learn = learn,
                                  .evaluate = evaluate,
                                  .term_name = term_name,
                                  .lower = lower};
