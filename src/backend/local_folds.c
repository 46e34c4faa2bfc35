/* Deals the rows of positive weight into stratified folds that keep each group whole. The split
 * depends on those rows alone. */
#include <stdlib.h>

#include "backend/local.h"
#include "base/number.h"
#include "base/random.h"

enum { MOST_SORTED_UNITS = 100000 };

/* What goes into a fold whole: a row, or a group. */
typedef struct {
    double positive, negative;
    int64_t key; /* the row, or the group's code */
} Unit;

typedef struct {
    Unit unit;
    int64_t turn; /* its place after shuffling */
} HeavyUnit;

typedef struct {
    Unit *items; /* in the order that they first appear */
    int64_t count, with_positives, with_negatives;
    double positive, negative;
    const int32_t *groups; /* by row, or NULL */
    int32_t group_count;
} Units;

static odds_status gather_units(Job *job, const ModelFrame *frame, const double *weights,
                                Units *units) {
    const Column *group = frame->group == NONE ? NULL : &frame->table->columns[frame->group];
    *units = (Units){.groups = group ? group->codes : NULL,
                     .group_count = group ? group->level_count : 0};
    units->items = NEW(&job->scratch, Unit, group ? group->level_count : frame->table->rows);
    int64_t *place = NEW(&job->scratch, int64_t, units->group_count); /* from 1 */
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < frame->table->rows; row++) {
        double weight = weight_at(weights, row);
        double positive =
            weight * (is_binomial(frame->family) ? frame->outcome.outcomes[row] : 0.5);
        if (!(weight > 0)) continue;
        int64_t key = group ? units->groups[row] : row;
        if (group && !place[key]) place[key] = ++units->count;
        Unit *unit = &units->items[group ? place[key] - 1 : units->count++];
        units->with_positives += (positive > 0) & (unit->positive == 0);
        units->with_negatives += (positive < weight) & (unit->negative == 0);
        *unit = (Unit){unit->positive + positive, unit->negative + (weight - positive), key};
        units->positive += positive;
        units->negative += weight - positive;
    }
    return ODDS_OK;
}

static int heaviest_first(const void *left, const void *right) {
    const HeavyUnit *a = left, *b = right;
    double x = a->unit.positive + a->unit.negative, y = b->unit.positive + b->unit.negative;
    return x != y ? (x < y) - (x > y) : (a->turn > b->turn) - (a->turn < b->turn);
}

/* The few largest groups must be placed first, while small ones are left to even the folds out.
 * Units within a factor of two of the mean keep their shuffled order. */
static odds_status shuffle(Job *job, int64_t seed, Units *units) {
    Random random = {random_mix((uint64_t)seed), 0};
    for (int64_t k = units->count - 1; k > 0; k--) {
        int64_t other = random_below(&random, k + 1);
        Unit kept = units->items[k];
        units->items[k] = units->items[other];
        units->items[other] = kept;
    }
    double heavy = 2 * (units->positive + units->negative) / (double)units->count;
    HeavyUnit *heavies = NULL;
    int64_t count = 0;
    for (int64_t k = 0; k < units->count && count < MOST_SORTED_UNITS; k++) {
        Unit unit = units->items[k];
        if (unit.positive + unit.negative <= heavy) continue;
        heavies = arena_grow(&job->scratch, heavies, count, sizeof *heavies);
        CHECK_MEMORY(job, &job->scratch);
        units->items[k] = units->items[count];
        heavies[count++] = (HeavyUnit){unit, k};
    }
    if (count) qsort(heavies, (size_t)count, sizeof *heavies, heaviest_first);
    for (int64_t k = 0; k < count; k++) units->items[k] = heavies[k].unit;
    return ODDS_OK;
}

typedef struct {
    double positive, negative; /* as shares of each class */
    double weight;
    double inverse_share;
} Pile;

/* The pile whose squared distance from its share of each class grows least, as seats are dealt by
 * Sainte-Laguë's rule; on a tie, the lightest. */
static int32_t best_pile(const Pile *piles, int32_t count, double positive, double negative) {
    int32_t best = 0;
    double lowest = INFINITY;
    for (int32_t k = 0; k < count; k++) {
        const Pile *pile = &piles[k];
        double cost = pile->inverse_share * (positive * (pile->positive + positive / 2) +
                                             negative * (pile->negative + negative / 2));
        if (cost > lowest || (cost == lowest && pile->weight >= piles[best].weight)) continue;
        best = k;
        lowest = cost;
    }
    return best;
}

/* The same rule over several classes, whose shares in the piles are kept apart. */
static odds_status deal_classes(Job *job, const ModelFrame *frame, const double *weights,
                                const Units *units, Pile *piles, int32_t count, int32_t *of_key) {
    Arena *arena = &job->scratch;
    int64_t classes = frame->family->classes;
    const double *outcomes = frame->outcome.outcomes;
    double *totals = NEW(arena, double, classes), *shares = NEW(arena, double, count *classes);
    int64_t *first = NEW(arena, int64_t, units->group_count); /* a group's rows, from 1 */
    int64_t *next = NEW(arena, int64_t, units->groups ? frame->length : 0);
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0; row < frame->length; row++) {
        totals[(int)outcomes[row]] += weight_at(weights, row);
        if (units->groups && weight_at(weights, row) > 0)
            next[row] = first[units->groups[row]], first[units->groups[row]] = row + 1;
    }
    for (const Unit *unit = units->items; unit < units->items + units->count; unit++) {
        int64_t start = units->groups ? first[unit->key] - 1 : unit->key;
        int32_t best = 0;
        double lowest = INFINITY;
        for (int32_t k = 0; k < count; k++) {
            double cost = 0;
            for (int64_t row = start; row >= 0; row = units->groups ? next[row] - 1 : NONE) {
                double share = weight_at(weights, row) / totals[(int)outcomes[row]];
                cost += piles[k].inverse_share * share *
                        (shares[k * classes + (int)outcomes[row]] + share / 2);
            }
            if (cost < lowest || (cost == lowest && piles[k].weight < piles[best].weight))
                best = k, lowest = cost;
        }
        for (int64_t row = start; row >= 0; row = units->groups ? next[row] - 1 : NONE)
            shares[best * classes + (int)outcomes[row]] +=
                weight_at(weights, row) / totals[(int)outcomes[row]];
        piles[of_key[unit->key] = best].weight += unit->positive + unit->negative;
    }
    return ODDS_OK;
}

static void deal_two_classes(const Units *units, Pile *piles, int32_t count, int32_t *of_key) {
    double per_positive = 1 / units->positive, per_negative = 1 / units->negative;
    for (const Unit *unit = units->items; unit < units->items + units->count; unit++) {
        double positive = unit->positive * per_positive, negative = unit->negative * per_negative;
        Pile *pile = &piles[of_key[unit->key] = best_pile(piles, count, positive, negative)];
        pile->positive += positive;
        pile->negative += negative;
        pile->weight += unit->positive + unit->negative;
    }
}

/* Each of `count` piles gets an equal share, unless the first is a hold-out. */
static odds_status deal(Job *job, const ModelFrame *frame, const double *weights, Units *units,
                        int32_t count, Resampling how, int32_t *of_row) {
    double first_share = how.holdout;
    Pile *piles = NEW(&job->scratch, Pile, count);
    int32_t *of_key = units->groups ? NEW(&job->scratch, int32_t, units->group_count) : of_row;
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t k = 0; k < count; k++)
        piles[k].inverse_share = first_share == 0 ? 1 : 1 / (k ? 1 - first_share : first_share);
    TRY(shuffle(job, how.seed, units));
    if (is_binomial(frame->family)) deal_two_classes(units, piles, count, of_key);
    else TRY(deal_classes(job, frame, weights, units, piles, count, of_key));
    for (int64_t row = 0; units->groups && row < frame->table->rows; row++)
        if (weight_at(weights, row) > 0) of_row[row] = of_key[units->groups[row]];
    return ODDS_OK;
}

static odds_status folds_of_column(Job *job, const ModelFrame *frame, const double *weights,
                                   int32_t *of_row, Folds *folds) {
    const Column *column = &frame->table->columns[frame->fold_column];
    int32_t *number = NEW(&job->scratch, int32_t, column->level_count);
    const char **names = NEW(&job->scratch, const char *, column->level_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < frame->table->rows; row++)
        if (weight_at(weights, row) > 0) number[column->codes[row]] = 1;
    for (int32_t k = 0; k < column->level_count; k++) {
        names[folds->count] = column->levels[k];
        if (number[k]) number[k] = folds->count++;
    }
    for (int64_t row = 0; row < frame->table->rows; row++)
        if (weight_at(weights, row) > 0) of_row[row] = number[column->codes[row]];
    if (folds->count > 1) folds->names = names;
    return ODDS_OK;
}

/* The last units to appear, up to the nearest whole one. */
static odds_status take_last(Job *job, const ModelFrame *frame, const Units *units, double share,
                             int32_t *of_row) {
    bool *taken = NEW(&job->scratch, bool, units->groups ? units->group_count : frame->table->rows);
    CHECK_MEMORY(job, &job->scratch);
    double room = share * (units->positive + units->negative);
    for (int64_t k = units->count - 1; k >= 0; k--) {
        double weight = units->items[k].positive + units->items[k].negative;
        if (room < weight / 2) break;
        taken[units->items[k].key] = true;
        room -= weight;
    }
    for (int64_t row = 0; row < frame->table->rows; row++)
        if (weight_at(frame->outcome.weights, row) > 0)
            of_row[row] = !taken[units->groups ? units->groups[row] : row];
    return ODDS_OK;
}

/* Keeps the first of two piles as the one fold. */
static odds_status keep_hold_out(Job *job, int64_t rows, double share, LocalFolds *own) {
    double *weights = NEW(&job->scratch, double, rows);
    CHECK_MEMORY(job, &job->scratch);
    bool used[2] = {false, false};
    for (int64_t row = 0; row < rows; row++) {
        if (own->of_row[row] != NONE) used[own->of_row[row]] = true;
        if (own->of_row[row] == 0) weights[row] = weight_at(own->weights, row);
        else own->of_row[row] = NONE;
    }
    own->folds.count = 1;
    own->folds.scores.weights = weights;
    if (used[0] && used[1]) return ODDS_OK;
    return FAIL(job, ODDS_BAD_USAGE, "{holdout %s} leaves no row to %s share",
                number_exact(share).text,
                used[0] ? "learn from; give a smaller" : "measure on; give a larger");
}

static odds_status assign(Job *job, const ModelFrame *frame, Resampling how, LocalFolds *own) {
    if (frame->fold_column != NONE)
        TRY(folds_of_column(job, frame, own->weights, own->of_row, &own->folds));
    if (own->folds.names) return ODDS_OK;
    Units units;
    TRY(gather_units(job, frame, own->weights, &units));
    if (how.in_order) return take_last(job, frame, &units, how.holdout, own->of_row);
    if (how.holdout > 0) return deal(job, frame, own->weights, &units, 2, how, own->of_row);
    if (how.count > units.with_positives) how.count = units.with_positives;
    if (how.count > units.with_negatives) how.count = units.with_negatives;
    own->folds.count = how.count > 1 ? (int32_t)how.count : 0;
    if (own->folds.count)
        return deal(job, frame, own->weights, &units, own->folds.count, how, own->of_row);
    for (int64_t row = 0; row < frame->length; row++)
        if (weight_at(own->weights, row) > 0) own->of_row[row] = 0;
    return ODDS_OK;
}

static odds_status make_folds(Job *job, const ModelFrame *frame, Resampling how, LocalFolds *own) {
    Arena mark = job->scratch;
    TRY(assign(job, frame, how, own));
    if (!own->folds.names) arena_release(&job->scratch, mark);
    return how.holdout > 0 ? keep_hold_out(job, frame->length, how.holdout, own) : ODDS_OK;
}

/* Weights each class so that the rows have the prior's share of positives, and as many in all. */
static odds_status weight_to_prior(Job *job, const ModelFrame *frame, Scores *scores) {
    double rate = frame->outcome.positives / frame->outcome.rows, prior = frame->spec->prior;
    double *weights = NEW(&job->scratch, double, scores->count),
           *outcomes = NEW(&job->scratch, double, scores->count);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < scores->count; row++) {
        double positive = scores->outcomes[row] * prior / rate;
        double factor = positive + (1 - scores->outcomes[row]) * (1 - prior) / (1 - rate);
        weights[row] = weight_at(scores->weights, row) * factor;
        outcomes[row] = positive / factor;
    }
    scores->weights = weights;
    scores->outcomes = outcomes;
    return ODDS_OK;
}

odds_status local_split(Job *job, Backend *backend, Subset rows, Resampling how, Folds **made) {
    const ModelFrame *frame = &backend->frame;
    LocalFolds *own = NEW(&job->scratch, LocalFolds, 1);
    int32_t *of_row = NEW(&job->scratch, int32_t, frame->length);
    CHECK_MEMORY(job, &job->scratch);
    *made = &own->folds;
    own->folds.of_score = own->of_row = of_row;
    for (int64_t row = 0; row < frame->length; row++) of_row[row] = NONE;
    TRY(subset_weights(job, frame, rows, &own->weights));
    own->folds.scores =
        (Scores){frame->length, NULL, true, frame->outcome.outcomes, .weights = own->weights};
    if (how.resamples) TRY(local_resample(job, frame, how.seed, own));
    else if (frame->times) TRY(local_cut_periods(job, frame, how, own));
    else TRY(make_folds(job, frame, how, own));
    if (frame->spec->prior > 0) TRY(weight_to_prior(job, frame, &own->folds.scores));
    own->backend = backend;
    own->folds.of_classes = (ClassScores){frame->length,
                                          frame->family->classes,
                                          frame->outcome.classes.items,
                                          frame->outcome.outcomes,
                                          own->folds.scores.weights,
                                          local_sweep,
                                          own};
    if (!is_binomial(frame->family)) return local_keep_room(job, own);
    own->folds.scores.values = own->z = NEW(&job->scratch, double, frame->length);
    CHECK_MEMORY(job, &job->scratch);
    return ODDS_OK;
}
