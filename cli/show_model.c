#include <string.h>

#include "show.h"

enum { MOST_TERMS_IN_EQUATION = 60, EQUATION_INDENT = 6 };

/* "+ 0.5 * age" or "- 2 * [city=Rome]"; the first has no "+". */
static const char *summand(Entry term, bool first) {
    double estimate = number_in(term, "estimate");
    const char *name = printable(name_in(term, "term"));
    const char *sign = first ? (estimate < 0 ? "-" : "") : (estimate < 0 ? "- " : "+ ");
    const char *number = format("%s%s", sign, as_number(fabs(estimate), 6));
    if (!text_in(term, "column")) return number;
    return format(strchr(name, '=') ? "%s * [%s]" : "%s * %s", number, name);
}

/* Lines break between summands, never inside one. */
static void show_sum(const odds_result *result) {
    const char *line = "  z =";
    bool first = true;
    FOR_EACH (term, result, "coefficients") {
        if (number_in(term, "estimate") == 0) continue;
        const char *next = summand(term, first), *longer = joined(line, " ", next);
        if (!first && width_of(longer, strlen(longer)) > line_width(stdout)) {
            put(stdout, PLAIN, line);
            end_line(stdout);
            longer = format("%*s%s", EQUATION_INDENT, "", next);
        }
        line = longer;
        first = false;
    }
    put(stdout, PLAIN, first ? "  z = 0" : line);
    end_line(stdout);
}

static void show_equation(const odds_result *result) {
    int64_t summands = 0;
    FOR_EACH (term, result, "coefficients") summands += number_in(term, "estimate") != 0;
    say(BOLD, "Equation");
    if (is_multinomial(result)) {
        say(PLAIN, "  z of a class = the sum of each of its estimates above times its term");
        say(PLAIN, "  P(class) = e^z / the sum of e^z over all classes, the softmax");
        return;
    }
    if (summands <= MOST_TERMS_IN_EQUATION) show_sum(result);
    else say(PLAIN, "  z = the sum of each estimate above times its term");
    if (has_shapes(result)) say(PLAIN, "      + each f above");
    if (is_ordinal(result))
        say(PLAIN, "  P(a class below a cutpoint) = 1 / (1 + e^(z - cutpoint))");
    else say(PLAIN, format("  P(%s) = 1 / (1 + e^-z), the sigmoid of z", positive_class(result)));
}

static void show_boundary(const odds_result *result) {
    const char *column = odds_result_text(result, "boundary.column");
    double logit = odds_result_number(result, "boundary.logit");
    const char *text =
        format("a row is called %s from probability %s up", label_of(result, "positive"),
               as_threshold(odds_result_number(result, "threshold")));
    if (isfinite(logit)) text = format("%s, which is z >= %s", text, as_number(logit, 6));
    if (column)
        text = format("%s; the verdict turns at %s = %s", text, *column ? column : "(unnamed)",
                      as_number(odds_result_number(result, "boundary.value"), 6));
    say_labelled("Boundary", text);
}

void show_model(const odds_result *result) {
    show_outcome(result, odds_result_number(result, "rows"),
                 odds_result_number(result, "positives"));
    show_penalty(result);
    show_notices(result);
    end_line(stdout);
    show_all_terms(result);
    show_shapes(result);
    show_cutpoints(result);
    end_line(stdout);
    show_equation(result);
    end_line(stdout);
    if (has_classes(result)) say_labelled("Verdict", "a row is called its likeliest class");
    else show_boundary(result);
}
