#include "report/page.h"

#include <string.h>

/* "Called 1" reads badly, so a class whose label is a number goes by its role. */
static void name_class(Tree *page, Tree result, const char *role) {
    const char *label = text_in(result, role);
    double number = 0;
    tree_text(page, role, label && !number_parse(label, &number) ? label : role);
}

/* The rows that were fitted, or else evaluated; and the margins of the confusion matrix. */
static void add_totals(Tree *page, Tree result) {
    Tree evaluation = tree_in(result, "evaluation");
    bool fitted = text_in(result, "solver");
    double rows = number_in(fitted ? result : evaluation, "rows");
    double events = number_in(fitted ? result : evaluation, "positives");
    tree_flag(page, "fitted", fitted);
    tree_number(page, "rows", rows);
    tree_number(page, "events", events);
    tree_number(page, "event_rate", events / rows);
    double tp = number_in(evaluation, "tp"), fp = number_in(evaluation, "fp");
    tree_number(page, "real_positives", tp + number_in(evaluation, "fn"));
    tree_number(page, "real_negatives", fp + number_in(evaluation, "tn"));
    tree_number(page, "called_positive", tp + fp);
    tree_flag(page, "mostly_positive",
              2 * number_in(evaluation, "positives") > number_in(evaluation, "rows"));
}

/* What the intervals say of the probabilities. */
static void judge_calibration(Tree *page, Tree evaluation) {
    double rate = number_in(evaluation, "positives") / number_in(evaluation, "rows");
    bool extreme = number_in(evaluation, "calibration_slope_ci_high") < 1;
    bool timid = number_in(evaluation, "calibration_slope_ci_low") > 1;
    tree_number(page, "baseline_brier", rate * (1 - rate));
    tree_flag(page, "too_extreme", extreme);
    tree_flag(page, "too_timid", timid);
    tree_flag(page, "well_spread", !extreme && !timid);
    tree_flag(page, "too_high", number_in(evaluation, "observed_expected_ci_high") < 1);
    tree_flag(page, "too_low", number_in(evaluation, "observed_expected_ci_low") > 1);
}

/* Counts at a threshold that nobody chose do not lead the page, and nor does the notice of them. */
static void choose_lead(Tree *page, Tree result) {
    bool counts =
        flag_in(result, "charts.threshold_chosen") || isnan(number_in(result, "evaluation.auc"));
    tree_flag(page, "leads_with_counts", counts);
    Tree notices = tree_in(result, "shown.notices"), *kept = tree_list(page, "page_notices");
    for (int64_t k = 0; k < notices.count; k++)
        if (counts || strcmp(text_in(tree_child(notices, k), "code"), "low-recall") != 0)
            tree_add(kept, NULL, tree_child(notices, k));
}

odds_status page_write(Job *job, Tree result, const odds_output *output) {
    Tree charts = tree_in(result, "charts"), page = {.type = TREE_OBJECT, .arena = &job->scratch};
    if (!charts.type)
        return FAIL(job, ODDS_BAD_USAGE,
                    "this result holds no report; set the option \"charts\" for fit, evaluate, "
                    "compare or monitor");
    const char *label = text_in(result, "positive");
    tree_merge(&page, result);
    tree_merge(&page, charts);
    tree_text(&page, "version", ODDS_VERSION);
    tree_text(&page, "positive_label", label ? label : "positive");
    name_class(&page, result, "positive");
    name_class(&page, result, "negative");
    if (flag_in(charts, "monitoring")) {
        tree_add(&page, "page_notices", tree_in(result, "shown.notices"));
        draw_stability(&page, result);
        CHECK_MEMORY(job, &job->scratch);
        return template_write(job, page, output);
    }
    add_totals(&page, result);
    judge_calibration(&page, tree_in(result, "evaluation"));
    const char *family = text_in(result, "family");
    if (family && strcmp(family, "binomial") != 0 && !tree_in(result, "models").count)
        draw_classes(&page, result);
    draw_thresholds(&page, charts);
    draw_calibration(&page, tree_in(charts, "calibration"),
                     tree_in(result, "evaluation.calibration_curve"));
    draw_subgroups(&page, result, true);
    draw_subgroups(&page, result, false);
    draw_comparison(&page, result);
    Tree tests = tree_in(result, "anova");
    for (int64_t k = 0; k < tests.count; k++)
        if (strcmp(text_in(tree_child(tests, k), "part"), "overall") != 0)
            tree_flag(&page, "has_parts", true);
    choose_lead(&page, result);
    draw_forest(&page, tree_in(charts, "odds_ratios"));
    draw_effects(&page, tree_in(charts, "effects.curves"));
    draw_surfaces(&page, tree_in(charts, "surfaces.maps"), number_in(page, "rows"));
    draw_training(&page, result);
    draw_sample(&page, tree_in(charts, "sample"), number_in(charts, "threshold"));
    CHECK_MEMORY(job, &job->scratch);
    return template_write(job, page, output);
}
