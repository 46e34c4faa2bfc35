/* The tests, the likelihood and the diagnostics of a fit. */
#include <math.h>

#include "console.h"
#include "figures.h"
#include "grid.h"
#include "show.h"

enum { MOST_JOINT_TESTS = 12, MOST_INFLATED = 100 };

/* It bends or interacts, so that the list "anova" has more than one test of it. */
static bool has_parts(const odds_result *result, const char *column) {
    FOR_EACH (test, result, "anova")
        if (!equals(text_in(test, "part"), "overall") && equals(text_in(test, "column"), column))
            return true;
    return false;
}

static bool is_shown(Entry test) {
    if (text_in(test, "part")) return has_parts(test.result, text_in(test, "column"));
    return !equals(text_in(test, "method"), "wald") ||
           !has_parts(test.result, text_in(test, "column"));
}

static void add_test(Grid *grid, Entry test) {
    const char *part = text_in(test, "part");
    grid_add(grid, TEXTS(name_in(test, "column"), equals(part, "overall") ? NULL : part,
                         part ? "wald" : text_in(test, "method"),
                         as_fixed(number_in(test, "statistic"), 2), as_count(number_in(test, "df")),
                         as_p_value(number_in(test, "p_value"))));
}

static void show_lists(const odds_result *result, const char *const *lists, const char *name,
                       const char *question) {
    Grid grid = grid_new("lllrrr", TEXTS("column", "part", "test", "chi-squared", "df", "p-value"),
                         MOST_JOINT_TESTS);
    double count = 0;
    for (; *lists; lists++)
        FOR_EACH (test, result, *lists)
            if (is_shown(test) && count++ < MOST_JOINT_TESTS) add_test(&grid, test);
    if (count == 0) return;
    end_line(stdout);
    say(BOLD, count <= MOST_JOINT_TESTS
                  ? format("%s: %s", name, question)
                  : format("%s (the first of %s; --json has all)", name, as_count(count)));
    grid_print(&grid);
    if (!isnan(odds_result_number(result, "degrees_of_freedom")) ||
        odds_result_number(result, "imputations") > 0)
        say(FAINT, "The p-values are of F, which is chi-squared over its df.");
}

void show_tests(const odds_result *result) {
    show_lists(result, (const char *const[]){"anova", "tests", NULL}, "Joint tests",
               "does the column matter as a whole?");
    show_lists(result, (const char *const[]){"proportional_odds", NULL},
               "Tests of proportional odds",
               "a small p-value says that the ratio differs by cutpoint");
}

/* "AIC 470.52", or nothing. */
static const char *criterion(const odds_result *result, const char *name, const char *key) {
    double value = odds_result_number(result, key);
    return isnan(value) ? "" : format("%s %s", name, as_fixed(value, 2));
}

void show_likelihood(const odds_result *result) {
    bool pooled = odds_result_number(result, "imputations") > 0;
    const char *text = format("log likelihood %s against %s for the null model",
                              as_fixed(odds_result_number(result, "log_likelihood"), 2),
                              as_fixed(odds_result_number(result, "null_log_likelihood"), 2));
    end_line(stdout);
    if (!pooled)
        say_labelled("Likelihood", joined(joined(text, "; ", criterion(result, "AIC", "aic")), ", ",
                                          criterion(result, "BIC", "bic")));
    if (!isnan(odds_result_number(result, "deviance")))
        say_labelled("Fit", format("%s; pseudo-R2 %s (McFadden), %s (Nagelkerke)",
                                   criterion(result, "deviance", "deviance"),
                                   as_fixed(odds_result_number(result, "mcfadden_r2"), 3),
                                   as_fixed(odds_result_number(result, "nagelkerke_r2"), 3)));
    if (!(odds_result_number(result, "lr_df") > 0)) return;
    const char *test = "likelihood ratio";
    if (equals(odds_result_text(result, "penalty"), "firth")) test = "penalised likelihood ratio";
    if (equals(odds_result_text(result, "lr_method"), "wald"))
        test = pooled ? "pooled Wald chi-squared" : "Wald (sandwich) chi-squared";
    say_labelled("Null test", format("%s %s on %s df, p-value %s", test,
                                     as_fixed(odds_result_number(result, "lr_statistic"), 2),
                                     as_count(odds_result_number(result, "lr_df")),
                                     as_p_value(odds_result_number(result, "lr_p_value"))));
}

void show_diagnostics(const odds_result *result) {
    Grid grid = grid_new("rrrr", TEXTS("line", "Cook's distance", "leverage", "deviance residual"),
                         odds_result_length(result, "influential"));
    FOR_EACH (row, result, "influential")
        grid_add(&grid, TEXTS(format("%.0f", number_in(row, "line")),
                              as_number(number_in(row, "cooks_distance"), 2),
                              as_number(number_in(row, "leverage"), 2),
                              as_fixed(number_in(row, "deviance_residual"), 2)));
    end_line(stdout);
    say(BOLD, "The most influential rows");
    grid_print(&grid);
    const char *items[MOST_INFLATED];
    int count = 0;
    double total = 0;
    FOR_EACH (column, result, "columns") {
        if (isnan(number_in(column, "vif")) || total++ >= MOST_INFLATED) continue;
        items[count++] = format("%s %s", shortened(name_in(column, "column"), 30),
                                as_fixed(number_in(column, "vif"), 2));
    }
    say_some("VIF", items, count, total);
}
