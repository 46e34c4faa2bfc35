#include "result/classes.h"

#include <math.h>

SHAPE(OVERALL, Evaluation, FIELD(Evaluation, method), FIELD(Evaluation, rows),
      FIELD(Evaluation, accuracy), FIELD(Evaluation, baseline_accuracy),
      FIELD(Evaluation, balanced_accuracy), FIELD(Evaluation, macro_f1), FIELD(Evaluation, auc),
      FIELD(Evaluation, auc_error), FIELD(Evaluation, log_loss),
      FIELD(Evaluation, baseline_log_loss), FIELD(Evaluation, brier));

SHAPE(OF_CLASS, ClassFigures, FIELD_AS("class", ClassFigures, name), FIELD(ClassFigures, rows),
      FIELD(ClassFigures, recall), FIELD(ClassFigures, precision), FIELD(ClassFigures, f1),
      FIELD(ClassFigures, auc));

static void add_cutpoints(Tree *root, const odds_model *model) {
    const Terms *cutpoints = &model->cutpoints;
    const char *const *classes = model->classes.items;
    for (int k = 0; k < model->family->scores; k++) {
        Tree *entry = tree_entry(root, "cutpoints");
        tree_text(entry, "term", arena_format(root->arena, "%s|%s", classes[k], classes[k + 1]));
        tree_number(entry, "estimate", cutpoints->estimate[k]);
        tree_number(entry, "std_error",
                    cutpoints->std_error ? cutpoints->std_error[k] : (double)NAN);
        tree_number(entry, "ci_low", cutpoints->ci_low ? cutpoints->ci_low[k] : (double)NAN);
        tree_number(entry, "ci_high", cutpoints->ci_high ? cutpoints->ci_high[k] : (double)NAN);
    }
}

void add_family(Tree *root, const odds_model *model) {
    const char *pair[] = {model->negative, model->positive};
    TextList classes = is_binomial(model->family) ? (TextList){pair, 2} : model->classes;
    tree_text(root, "family", options_choice(root->arena, "family", (int)model->family->kind));
    Tree *list = tree_list(root, "classes");
    for (int64_t k = 0; k < classes.count; k++) tree_text(list, NULL, classes.items[k]);
    if (model->by_class)
        tree_text(root, "reference_class", classes.items[model->family->reference]);
    if (model->cutpoints.estimate) add_cutpoints(root, model);
}

void add_class_evaluation(Tree *node, const Evaluation *evaluation) {
    int64_t classes = evaluation->classes;
    tree_fields(node, &OVERALL, evaluation);
    Tree *confusion = tree_list(node, "confusion");
    for (int64_t k = 0; k < classes; k++)
        tree_numbers(confusion, NULL, evaluation->confusion + k * classes, classes);
    tree_records(node, "per_class", &OF_CLASS, evaluation->per_class, classes);
}
