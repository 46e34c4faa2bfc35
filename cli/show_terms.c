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
        penalty = format("elasticnet (l1 ratio %g)", odds_result_number(result, "l1_ratio"));
    if (odds_result_number(result, "scaled") == 0) penalty = format("%s, unscaled", penalty);
    const char *tuning = odds_result_length(result, "path") ? ", chosen by cross-validation" : "";
    say_labelled("Penalty", format("%s with C = %s, lambda = %s%s (a smaller C is stronger)",
                                   penalty, as_number(c, 4),
                                   as_number(odds_result_number(result, "lambda"), 4), tuning));
}

static bool is_reference(Entry term) {
    const char *column = text_in(term, "column"), *reference = text_in(term, "reference");
    return column && reference && equals(text_in(term, "term"), format("%s=%s", column, reference));
}

/* "age", or "city=Rome vs Athens". */
static const char *name_of(Entry term) {
    const char *name = text_in(term, "term"), *reference = text_in(term, "reference");
    if (!reference || is_reference(term)) return name;
    return format("%s vs %s", name, reference);
}

/* A figure that only some fits and terms have is blank in the others. */
static const char *optional(const char *(*form)(double), Entry term, const char *key) {
    double value = number_in(term, key);
    return isnan(value) ? NULL : form(value);
}

static const char *as_estimate(double value) {
    return as_number(value, 4);
}

static Grid new_table(const odds_result *result, int64_t rows) {
    return grid_new("lrrrrrr",
                    TEXTS("term", "estimate", "std error", "odds ratio",
                          format("%s interval", level_of(result)), "per deviation", "p-value"),
                    rows);
}

static void add_term(Grid *grid, Entry term, bool in_full) {
    bool reference = is_reference(term);
    bool has_interval = !reference && odds_result_text(term.result, "intervals");
    const char *interval =
        as_range(as_ratio, number_in(term, "odds_ratio_low"), number_in(term, "odds_ratio_high"));
    grid_add(grid, TEXTS(in_full ? name_of(term) : shortened(name_of(term), TERM_WIDTH),
                         in_full ? as_estimate(number_in(term, "estimate")) : NULL,
                         in_full ? optional(as_estimate, term, "std_error") : NULL,
                         reference ? "reference" : as_ratio(number_in(term, "odds_ratio")),
                         has_interval ? interval : NULL,
                         optional(as_ratio, term, "odds_ratio_per_deviation"),
                         optional(as_p_value, term, "p_value")));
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

/* A spline's later terms are its column's name and primes. */
static bool has_spline(const odds_result *result) {
    FOR_EACH (term, result, TERMS) {
        const char *column = text_in(term, "column"), *name = text_in(term, "term");
        size_t length = column ? strlen(column) : 0;
        if (column && strncmp(name, column, length) == 0 && equals(name + length, "'")) return true;
    }
    return false;
}

static void print_table(const odds_result *result, const Grid *grid, const char *heading) {
    const char *kind = interval_kind(result);
    say(BOLD, heading);
    grid_print(grid);
    say(FAINT,
        joined(format("An odds ratio multiplies the odds of %s, for one more unit or against "
                      "a level.",
                      label_of(result, "positive")),
               " ", kind ? format("Intervals: %s.", kind) : ""));
    if (has_spline(result))
        say(FAINT, "A spline's terms (x, x', ...) act only together: to read its curve, explain a "
                   "case at several values.");
}

void show_all_terms(const odds_result *result) {
    Grid grid = new_table(result, odds_result_length(result, TERMS));
    FOR_EACH (term, result, TERMS) add_term(&grid, term, true);
    print_table(result, &grid, "Terms");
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
    if (heir >= 0) strengths[heir] = fmax(strengths[heir], strengths[reference.index]);
    strengths[reference.index] = 0;
}

void show_strongest_terms(const odds_result *result, int most) {
    int64_t count = odds_result_length(result, TERMS);
    double *strengths = allocate((size_t)count, sizeof *strengths), terms = 0, zeros = 0;
    FOR_EACH (term, result, TERMS) {
        if (!text_in(term, "column")) continue;
        strengths[term.index] = fmax(number_in(term, "strength"), 0);
        zeros += number_in(term, "estimate") == 0;
        terms++;
    }
    FOR_EACH (term, result, TERMS) {
        if (is_reference(term)) pass_strength_on(term, strengths, count);
    }

    Grid grid = new_table(result, most);
    while (grid.rows <= most) {
        int64_t strongest = 0;
        for (int64_t i = 1; i < count; i++)
            if (strengths[i] > strengths[strongest]) strongest = i;
        if (strengths[strongest] == 0) break;
        add_term(&grid, (Entry){result, TERMS, strongest}, false);
        strengths[strongest] = 0;
    }

    const char *census = as_count(terms);
    if (zeros > 0) census = format("%s, of which %s exactly 0", census, as_count(zeros));
    if (grid.rows > 1) print_table(result, &grid, format("Strongest terms (of %s)", census));
    else say(PLAIN, "No term moves the score: every row gets the same probability.");
}
