#include "result/studies.h"

#include <math.h>

SHAPE(CRUDE, CrudeRatio, FIELD(CrudeRatio, crude_odds_ratio),
      FIELD(CrudeRatio, crude_odds_ratio_low), FIELD(CrudeRatio, crude_odds_ratio_high),
      FIELD(CrudeRatio, crude_p_value));
SHAPE(PART_TEST, PartTest, FIELD(PartTest, column), FIELD(PartTest, part),
      FIELD(PartTest, statistic), FIELD(PartTest, df), FIELD(PartTest, p_value));
SHAPE(INFLUENCE, RowInfluence, FIELD(RowInfluence, line), FIELD(RowInfluence, leverage),
      FIELD(RowInfluence, deviance_residual), FIELD(RowInfluence, cooks_distance));
SHAPE(SURVEY, SampleDesign, FIELD(SampleDesign, weights), FIELD(SampleDesign, strata),
      FIELD(SampleDesign, cluster), FIELD(SampleDesign, strata_count), FIELD(SampleDesign, units));
SHAPE(AVERAGE_EFFECT, AverageEffect, FIELD(AverageEffect, group), FIELD(AverageEffect, rows),
      FIELD(AverageEffect, odds_ratio), FIELD(AverageEffect, odds_ratio_low),
      FIELD(AverageEffect, odds_ratio_high), FIELD(AverageEffect, odds_ratio_p_value),
      FIELD(AverageEffect, risk_from), FIELD(AverageEffect, risk_to),
      FIELD(AverageEffect, risk_difference), FIELD(AverageEffect, risk_difference_ci_low),
      FIELD(AverageEffect, risk_difference_ci_high), FIELD(AverageEffect, risk_ratio),
      FIELD(AverageEffect, risk_ratio_ci_low), FIELD(AverageEffect, risk_ratio_ci_high));
SHAPE(AVERAGED, AverageEffects, FIELD(AverageEffects, rows), FIELD(AverageEffects, level),
      FIELD(AverageEffects, by), FIELD(AverageEffects, weights));
SHAPE(COLUMN_FIGURES, ColumnFigures, FIELD(ColumnFigures, rows), FIELD(ColumnFigures, missing),
      FIELD(ColumnFigures, mean), FIELD(ColumnFigures, deviation), FIELD(ColumnFigures, median),
      FIELD(ColumnFigures, lower_quartile), FIELD(ColumnFigures, upper_quartile),
      FIELD(ColumnFigures, lowest), FIELD(ColumnFigures, highest));
SHAPE(LEVEL_FIGURES, LevelFigures, FIELD(LevelFigures, count), FIELD(LevelFigures, share));

void add_coefficient_list(Tree *parent, const char *key, const Shape *shape,
                          const Coefficient *rows, int64_t count, const Fit *fit) {
    if (!fit || (!fit->crude && !fit->missing_information)) {
        tree_records(parent, key, shape, rows, count);
        return;
    }
    Tree *list = tree_list(parent, key);
    for (int64_t k = 0; k < count && !parent->arena->failed; k++) {
        Tree *entry = tree_object(list, NULL);
        tree_fields(entry, shape, &rows[k]);
        if (fit->crude) tree_fields(entry, &CRUDE, &fit->crude[rows[k].place]);
        if (fit->missing_information)
            tree_number(entry, "missing_information", fit->missing_information[rows[k].place]);
    }
}

void add_design(Tree *root, const odds_model *model, const Fit *fit) {
    const Training *training = &model->training;
    if (training->sampled)
        tree_fields(tree_object(root, "survey"), &SURVEY,
                    fit ? &fit->design
                        : &(SampleDesign){training->weights, .strata_count = NAN, NAN});
    if (model->matched) {
        Tree *node = tree_object(root, "matched");
        tree_text(node, "column", model->matched);
        tree_number(node, "sets", fit ? fit->design.units : (double)NAN);
    }
    if (training->imputations > 0) tree_number(root, "imputations", training->imputations);
    if (training->degrees > 0) tree_number(root, "degrees_of_freedom", training->degrees);
}

void add_anova(Tree *root, const Fit *fit) {
    tree_records(root, "anova", &PART_TEST, fit->anova, fit->anova_count);
}

void add_influential(Tree *parent, const Fit *fit) {
    if (fit->influential)
        tree_records(parent, "influential", &INFLUENCE, fit->influential, fit->influential_count);
}

static void add_value(Tree *entry, const char *key, const Change *change, const char *level,
                      Value value) {
    if (level) tree_text(entry, key, level);
    else tree_number(entry, key, change->step == 0 ? value.number : (double)NAN);
}

odds_status result_of_effects(Job *job, const AverageEffects *effects, odds_result **result) {
    Tree *root;
    TRY(result_begin(job, result, &root));
    const odds_model *model = effects->model;
    add_outcome(root, model);
    tree_fields(root, &AVERAGED, effects);
    tree_text(root, "intervals", model->covariance.size ? model->training.intervals : NULL);
    add_design(root, model, NULL);
    add_input(root, &effects->input);
    Tree *list = tree_list(root, "effects");
    for (const AverageEffect *effect = effects->items; effect < effects->items + effects->count;
         effect++) {
        const Change *change = &effect->change;
        Tree *entry = tree_object(list, NULL);
        tree_text(entry, "column", effect->column);
        add_value(entry, "from", change, change->from_level, change->from);
        add_value(entry, "to", change, change->to_level, change->to);
        tree_number(entry, "step", change->step == 0 ? (double)NAN : change->step);
        if (effect->of_class) tree_text(entry, "class", effect->of_class);
        tree_fields(entry, &AVERAGE_EFFECT, effect);
    }
    tabulate_effects(&job->scratch, effects, add_notices(root, job));
    return result_end(job, root);
}

static void add_group(const DescribedColumn *column, int64_t group, Tree *node) {
    const LevelFigures *shares = column->shares + group * column->levels.count;
    Shape shape = COLUMN_FIGURES;
    if (column->kind != DESCRIBED_NUMBER) shape.count = 2; /* the counts alone */
    tree_fields(node, &shape, &column->figures[group]);
    if (column->kind == DESCRIBED_FLAG) tree_fields(node, &LEVEL_FIGURES, &shares[1]);
    for (int64_t k = 0; column->kind == DESCRIBED_LEVELS && k < column->levels.count; k++) {
        Tree *entry = tree_entry(node, "levels");
        tree_text(entry, "level", column->levels.items[k]);
        tree_fields(entry, &LEVEL_FIGURES, &shares[k]);
    }
}

odds_status result_of_description(Job *job, const Description *description, odds_result **result) {
    static const char *const KINDS[] = {"number", "flag", "levels"};
    Tree *root;
    TRY(result_begin(job, result, &root));
    TextList classes = description->classes;
    tree_text(root, "target", description->target);
    Tree *names = tree_list(root, "classes");
    for (int64_t k = 0; k < classes.count; k++) tree_text(names, NULL, classes.items[k]);
    tree_number(root, "rows", description->rows[0]);
    tree_numbers(root, "rows_by_class", description->rows + 1, classes.count);
    tree_number(root, "rows_without_outcome", description->rows_without_outcome);
    tree_text(root, "weights", description->weights);
    add_input(root, &description->input);
    Tree *list = tree_list(root, "columns");
    for (const DescribedColumn *column = description->columns;
         column < description->columns + description->count; column++) {
        Tree *entry = tree_object(list, NULL);
        tree_text(entry, "column", column->column);
        tree_text(entry, "kind", KINDS[column->kind]);
        tree_number(entry, "standardized_difference", column->standardized_difference);
        add_group(column, 0, tree_object(entry, "overall"));
        for (int64_t k = 0; k < classes.count; k++) {
            Tree *own = tree_entry(entry, "by_class");
            tree_text(own, "class", classes.items[k]);
            add_group(column, k + 1, own);
        }
    }
    tabulate_description(&job->scratch, description, add_notices(root, job));
    return result_end(job, root);
}
