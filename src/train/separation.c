/* Names the columns along which the classes are separated. */
#include <math.h>

#include "train/stages.h"

enum { MOST_NAMED = 6 };

/* The effect's term that moves the scores furthest along the direction, and by how much. */
static double sway_of(const Estimate *estimate, const Effect *effect, int32_t *term) {
    const Rows *rows = estimate->rows;
    double most = 0;
    for (int32_t j = effect->first; j < effect->first + effect->width; j++) {
        double sway = fabs(estimate->solution.direction[j]) *
                      (estimate->terms->indicator[j] ? 1 : sqrt(rows->x.variance[j]));
        if (!(sway > most)) continue;
        most = sway;
        *term = j;
    }
    return most;
}

/* A level that the direction singles out is named; else the column as a whole. */
static const char *culprit_name(Arena *arena, const Estimate *estimate, const Effect *effect,
                                int32_t term) {
    const double *direction = estimate->solution.direction;
    int32_t movers = 0;
    for (int32_t j = effect->first; j < effect->first + effect->width; j++)
        movers += fabs(direction[j]) > 1e-3 * fabs(direction[term]);
    if (movers == 1 && estimate->terms->indicator[term] &&
        fabs(direction[0]) < 1e-3 * fabs(direction[term]))
        return effect_term_name(arena, estimate->encoding, effect, term - effect->first);
    return effect_column_name(arena, estimate->encoding, effect);
}

odds_status refuse_separation(Job *job, const Estimate *estimate) {
    Arena *arena = &job->scratch;
    const Encoding *encoding = estimate->encoding;
    double *sways = NEW(arena, double, encoding->effect_count), largest = 0;
    int32_t *terms = NEW(arena, int32_t, encoding->effect_count), count = 0;
    CHECK_MEMORY(job, arena);
    for (int32_t e = 0; e < encoding->effect_count; e++)
        largest = fmax(largest, sways[e] = sway_of(estimate, &encoding->effects[e], &terms[e]));
    for (int32_t e = 0; e < encoding->effect_count; e++) count += sways[e] > 1e-4 * largest;

    const char *list = count ? "" : "the columns";
    for (int named = 0; named < count && named < MOST_NAMED; named++) {
        int32_t most = 0;
        for (int32_t e = 1; e < encoding->effect_count; e++)
            if (sways[e] > sways[most]) most = e;
        sways[most] = 0;
        const char *name = culprit_name(arena, estimate, &encoding->effects[most], terms[most]);
        CHECK_MEMORY(job, arena);
        list = arena_format(arena, "%s%s%s", list,
                            !named               ? ""
                            : named == count - 1 ? " and "
                                                 : ", ",
                            EXCERPT(name));
        CHECK_MEMORY(job, arena);
    }
    if (count > MOST_NAMED) list = arena_format(arena, "%s and %d more", list, count - MOST_NAMED);
    CHECK_MEMORY(job, arena);
    const char *remedy = estimate->frame->spec->unpenalized.count
                             ? "take them out of {unpenalized}, or use {penalty firth}"
                             : "use {penalty firth} or {penalty l2}";
    if (estimate->solution.ending == UNDECIDED)
        return FAIL(job, ODDS_NO_FIT,
                    "no trustworthy fit: the classes are separated, or all but, by %s, and the "
                    "estimates do not settle; %s",
                    list, ADVICE(remedy));
    return FAIL(job, ODDS_NO_FIT,
                "no fit exists: the classes are separated by %s, in all the rows or in some, so "
                "the likelihood rises for ever as the coefficients grow; %s",
                list, ADVICE(remedy));
}
