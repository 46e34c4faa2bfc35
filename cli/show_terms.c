#include <string.h>

#include "grid.h"
#include "show.h"

enum { TERM_WIDTH = 40 };
static const char TERMS[] = "coefficients";

void show_penalty(const odds_result *result) {
    const char *penalty = odds_result_text(result, "penalty");
    double c = odds_result_number(result, "C");
    if (!penalty) return;
    if (isnan(c)) {
        say_labelled("Penalty", equals(penalty, "firth") ? "firth (Jeffreys' prior)"
                                                         : "none (maximum likelihood)");
        return;
    }
    if (equals(penalty, "elasticnet"))
        penalty = format("elastic net (l1 ratio %g)", odds_result_number(result, "l1_ratio"));
    else penalty = format("%s (%s)", equals(penalty, "l1") ? "lasso" : "ridge", penalty);
    if (odds_result_number(result, "scaled") == 0)
        penalty = format("%s on raw coefficients", penalty);
    const char *tuning = odds_result_length(result, "path") ? "tuned; " : "";
    say_labelled("Penalty", format("%s with C = %s, lambda = %s (%sa smaller C regularises more)",
                                   penalty, as_number(c, 4),
                                   as_number(odds_result_number(result, "lambda"), 4), tuning));
}

static bool is_reference(Entry term) {
    const char *column = text_in(term, "column"), *reference = text_in(term, "reference");
    return column && reference && equals(text_in(term, "term"), format("%s=%s", column, reference));
}

/* Such as age:city=Athens: a penalty gives it an estimate, but the others are compared with it. */
static bool is_reference_in_product(Entry term) {
    const char *column = text_in(term, "column");
    return column && strchr(column, ':') && number_in(term, "estimate") != 0 &&
           number_in(term, "odds_ratio") == 1 &&
           !(fabs(number_in(term, "odds_ratio_per_deviation") - 1) > 0);
}

/* "age", or "city=Rome vs Athens". */
static const char *name_of(Entry term) {
    const char *name = name_in(term, "term"), *reference = text_in(term, "reference");
    if (!reference || is_reference(term)) return name;
    return format("%s vs %s", name, reference);
}

static bool is_of_spline(Entry term) {
    return number_in(term, "spline") == 1;
}

/* A figure that only some fits and terms have is blank in the others. */
static const char *optional(const char *(*form)(double), Entry term, const char *key) {
    double value = number_in(term, key);
    return isnan(value) ? NULL : form(value);
}

static const char *as_estimate(double value) {
    return as_number(value, 4);
}

/* A bound of the odds ratio for a change of `units`. It comes from the coefficient's own bound
 * where that for one unit has overflowed. */
static double ratio_bound(Entry term, const char *side, double units) {
    double for_one = number_in(term, format("odds_ratio_%s", side));
    if (isnormal(for_one)) return pow(for_one, units);
    return exp(units * number_in(term, format("ci_%s", side)));
}

static const char *ratio_interval(Entry term, double units) {
    if (!odds_result_text(term.result, "intervals")) return NULL;
    return as_range(as_ratio, ratio_bound(term, "low", units), ratio_bound(term, "high", units));
}

/* The intercept and a spline's terms have no odds ratio that means anything. */
static void add_in_full(Grid *grid, Entry term) {
    bool has_ratio = text_in(term, "column") && !is_of_spline(term);
    bool compared = has_ratio && !is_reference(term) && !is_reference_in_product(term);
    const char *ratio = compared ? as_ratio(number_in(term, "odds_ratio")) : "reference";
    grid_add(grid, TEXTS(name_of(term), as_estimate(number_in(term, "estimate")),
                         optional(as_estimate, term, "std_error"), has_ratio ? ratio : NULL,
                         compared ? ratio_interval(term, 1) : NULL,
                         compared ? optional(as_ratio, term, "odds_ratio_per_deviation") : NULL,
                         optional(as_p_value, term, "odds_ratio_p_value")));
}

/* A column of 0s and 1s with the mean m has the variance m(1 - m). */
static bool is_flag(Entry term) {
    double mean = number_in(term, "mean"), deviation = number_in(term, "deviation");
    return fabs(deviation * deviation - mean * (1 - mean)) < 1e-9 * deviation * deviation;
}

static bool moves_by_deviation(Entry term) {
    return !isnan(number_in(term, "deviation")) && !is_flag(term) && !is_of_spline(term);
}

/* A number is shown for a change of one deviation, which is of a like size in any units. */
static void add_in_brief(Grid *grid, Entry term) {
    const char *name = shortened(name_in(term, "term"), TERM_WIDTH);
    const char *reference = text_in(term, "reference");
    const char *ratio = as_ratio(number_in(term, "odds_ratio"));
    const char *p_value = optional(as_p_value, term, "odds_ratio_p_value");
    const char *change = is_flag(term) ? "0 to 1" : NULL;
    if (reference) change = format("vs %s", shortened(reference, 20));
    double deviation = number_in(term, "deviation");
    if (is_of_spline(term))
        grid_add(grid, TEXTS(shortened(name_in(term, "column"), TERM_WIDTH), "(a curve)"));
    else if (!moves_by_deviation(term))
        grid_add(grid, TEXTS(name, change, ratio, ratio_interval(term, 1), NULL, p_value));
    else
        grid_add(grid, TEXTS(name, format("+%s", as_number(deviation, 3)),
                             as_ratio(number_in(term, "odds_ratio_per_deviation")),
                             ratio_interval(term, deviation), ratio, p_value));
}

static const char *interval_kind(const odds_result *result) {
    static const char *const kinds[][2] = {
        {"wald", "Wald"},
        {"profile", "profile likelihood"},
        {"robust", "robust (sandwich)"},
        {"clustered", "clustered (sandwich)"},
        {"gaussian", "Gaussian approximation"},
    };
    const char *kind = odds_result_text(result, "intervals");
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (equals(kind, kinds[i][0])) return kinds[i][1];
    return kind;
}

static void print_table(const odds_result *result, const Grid *grid, const char *heading,
                        const char *key) {
    const char *kind = interval_kind(result);
    say(BOLD, format("%s multiply the odds of %s", heading, positive_class(result)));
    grid_print(grid);
    say(FAINT, joined(key, " ", kind ? format("Intervals: %s.", kind) : ""));
}

void show_all_terms(const odds_result *result) {
    Grid grid = grid_new("lxxrrrr",
                         TEXTS("term", "estimate", "std error", "odds ratio",
                               format("%s interval", level_of(result)), "per SD", "p-value"),
                         odds_result_length(result, TERMS));
    bool has_spline = false, has_deviation = false, has_reference = false;
    FOR_EACH (term, result, TERMS) {
        add_in_full(&grid, term);
        has_spline |= is_of_spline(term);
        has_reference |= is_reference(term);
        has_deviation |= !isnan(number_in(term, "deviation"));
    }
    print_table(result, &grid, "How the terms",
                has_deviation ? "A ratio is for one more unit; SD is one standard deviation."
                              : "A ratio is for one more unit, or for having a level.");
    if (has_reference)
        say(FAINT, "Every level has its own estimate; only its ratio is against the reference.");
    if (has_spline)
        say(FAINT, "A spline's terms (x, x', ...) act only together: explain a case at several "
                   "values to see its curve.");
}

/* A reference level has no odds ratio of its own, so its strength passes to the strongest of the
 * levels that are compared with it. They are its neighbours in the list. */
static void pass_strength_on(Entry reference, double *strengths, int64_t count) {
    const char *column = text_in(reference, "column");
    int64_t heir = -1;
    for (int step = -1; step <= 1; step += 2) {
        Entry level = reference;
        for (level.index += step; level.index >= 0 && level.index < count; level.index += step) {
            if (!equals(text_in(level, "column"), column)) break;
            if (heir < 0 || strengths[level.index] > strengths[heir]) heir = level.index;
        }
    }
    if (heir >= 0) strengths[heir] += strengths[reference.index];
    strengths[reference.index] = 0;
}

/* A spline is listed once, as its first term, with the strength of its strongest. */
static void merge_splines(const odds_result *result, double *strengths, int64_t count) {
    for (Entry term = {result, TERMS, count - 1}; term.index > 0; term.index--) {
        if (!is_of_spline(term)) continue;
        if (!equals(odds_result_text_at(result, TERMS, term.index - 1, "column"),
                    text_in(term, "column")))
            continue;
        strengths[term.index - 1] = fmax(strengths[term.index - 1], strengths[term.index]);
        strengths[term.index] = 0;
    }
}

void show_strongest_terms(const odds_result *result, int most) {
    int64_t count = odds_result_length(result, TERMS);
    double *strengths = allocate((size_t)count, sizeof *strengths), terms = 0, zeros = 0;
    FOR_EACH (term, result, TERMS) {
        if (!text_in(term, "column")) continue;
        if (!is_reference_in_product(term))
            strengths[term.index] = fmax(number_in(term, "strength"), 0);
        zeros += number_in(term, "estimate") == 0;
        terms++;
    }
    FOR_EACH (term, result, TERMS) {
        if (is_reference(term)) pass_strength_on(term, strengths, count);
    }
    merge_splines(result, strengths, count);

    Grid grid = grid_new("llrrxr",
                         TEXTS("term", "change", "odds ratio",
                               format("%s interval", level_of(result)), "per unit", "p-value"),
                         most);
    bool has_number = false;
    while (grid.rows <= most) {
        Entry strongest = {result, TERMS, 0};
        for (int64_t i = 1; i < count; i++)
            if (strengths[i] > strengths[strongest.index]) strongest.index = i;
        if (strengths[strongest.index] == 0) break;
        add_in_brief(&grid, strongest);
        has_number |= moves_by_deviation(strongest);
        strengths[strongest.index] = 0;
    }
    if (grid.rows == 1) {
        say(PLAIN, "No term moves the score: every row gets the same probability.");
        return;
    }
    const char *census = as_count(terms);
    if (zeros > 0) census = format("%s; %s exactly 0", census, as_count(zeros));
    print_table(result, &grid, format("How the strongest terms (of %s)", census),
                has_number ? "A change marked + is one standard deviation."
                           : "A ratio over 1 raises the odds.");
}
