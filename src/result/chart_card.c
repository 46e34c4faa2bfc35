/* A scorecard as the page shows it: each column's lines, and the table from totals to risks. */
#include "predict/card_lines.h"
#include "predict/risk_table.h"
#include "result/charts.h"

enum { MOST_TERMS = 400, TOTALS_SHOWN = 24 };

SHAPE(LINE, CardLine, FIELD(CardLine, bin), FIELD(CardLine, points), FIELD(CardLine, rows),
      FIELD(CardLine, positives), FIELD(CardLine, event_rate), FIELD(CardLine, woe));
SHAPE(RISK, RiskRow, FIELD(RiskRow, points), FIELD(RiskRow, probability),
      FIELD(RiskRow, probability_low), FIELD(RiskRow, probability_high));

static void add_lines(const Component *component, CardLines lines, Tree *node) {
    double highest = 0;
    for (int64_t k = 0; k < lines.count; k++) highest = fmax(highest, lines.items[k].event_rate);
    tree_text(node, "column", component->name);
    tree_number(node, "information_value", lines.information_value);
    for (int64_t k = 0; k < lines.count; k++) {
        Tree *line = tree_entry(node, "bins");
        tree_fields(line, &LINE, &lines.items[k]);
        tree_number(line, "bar", lines.items[k].event_rate / highest);
    }
}

odds_status chart_card(Job *job, const PointsSpec *spec, const odds_model *model, Tree *charts) {
    if (!model->encoding.input_count || model->encoding.terms > MOST_TERMS ||
        !card_is_possible(model))
        return ODDS_OK;
    Card card;
    RiskTable risks;
    TRY(card_make(job, spec, model, &card));
    TRY(risk_table(job, &card, TOTALS_SHOWN, &risks));
    Tree *node = tree_object(charts, "scorecard");
    tree_number(node, "base", card.base);
    tree_number(node, "pdo", fabs(card.per_logit) * M_LN2);
    tree_flag(node, "higher_is_riskier", card.per_logit > 0);
    for (int32_t c = 0; c < card.components.count; c++) {
        CardLines lines;
        TRY(card_lines(job, &card, &card.components.items[c], &lines));
        add_lines(&card.components.items[c], lines, tree_entry(node, "card_columns"));
    }
    for (int64_t k = 0; k < risks.count; k++)
        tree_fields(tree_entry(node, "risks"), &RISK, &risks.items[k]);
    return ODDS_OK;
}
