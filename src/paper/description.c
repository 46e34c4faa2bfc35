/* The table of the command describe. */
#include <math.h>

#include "paper/cells.h"

/* Three digits of the deviation, and the mean to match. */
static int decimals_of(const ColumnFigures *overall) {
    double size = overall->deviation > 0 ? overall->deviation : fabs(overall->mean);
    return size > 0 && isfinite(size) ? (int)fmax(2 - floor(log10(size)), 0) : 0;
}

static const char *fixed(const Paper *paper, double value, int decimals) {
    return isnan(value) ? "none" : paper_text(paper, "%s", figure_fixed(value, decimals).text);
}

/* The fewest, up to `most`, that lose nothing of any quartile. */
static int quartile_decimals(const DescribedColumn *column, int64_t groups, int most) {
    int decimals = 0;
    for (const ColumnFigures *own = column->figures; own < column->figures + groups; own++) {
        const double values[] = {own->lower_quartile, own->median, own->upper_quartile};
        for (int k = 0; k < 3; k++)
            while (decimals < most && fabs(remainder(values[k] * pow(10, decimals), 1)) >
                                          1e-9 * fabs(values[k]) * pow(10, decimals))
                decimals++;
    }
    return decimals;
}

static void add_numbers(Paper *paper, const DescribedColumn *column, int64_t groups) {
    int decimals = decimals_of(column->figures);
    paper_row(paper, "mean (SD)", column->column);
    for (const ColumnFigures *own = column->figures; own < column->figures + groups; own++)
        paper_cell(paper, own->rows > 0
                              ? paper_text(paper, "%s (%s)", fixed(paper, own->mean, decimals),
                                           fixed(paper, own->deviation, decimals))
                              : "");
    decimals = quartile_decimals(column, groups, decimals);
    paper_row(paper, "median (quartiles)", column->column);
    for (const ColumnFigures *own = column->figures; own < column->figures + groups; own++)
        paper_cell(paper, own->rows > 0 ? paper_text(paper, "%s (%s to %s)",
                                                     fixed(paper, own->median, decimals),
                                                     fixed(paper, own->lower_quartile, decimals),
                                                     fixed(paper, own->upper_quartile, decimals))
                                        : "");
}

static void add_level(const Paper *paper, const DescribedColumn *column, int64_t groups,
                      int64_t level) {
    for (int64_t group = 0; group < groups; group++) {
        LevelFigures own = column->shares[group * column->levels.count + level];
        paper_cell(paper, isnan(own.share)
                              ? ""
                              : paper_text(paper, "%s (%s%%)", figure_count(own.count).text,
                                           figure_fixed(100 * own.share, 1).text));
    }
}

static void add_column(Paper *paper, const DescribedColumn *column, int64_t groups) {
    paper_row(paper, column->column, NULL);
    if (column->kind == DESCRIBED_FLAG) add_level(paper, column, groups, 1);
    for (int64_t group = 0; column->kind != DESCRIBED_FLAG && group < groups; group++)
        paper_cell(paper, "");
    paper_cell(paper, isfinite(column->standardized_difference)
                          ? fixed(paper, column->standardized_difference, 2)
                          : "");
    if (column->kind == DESCRIBED_NUMBER) add_numbers(paper, column, groups);
    for (int64_t k = 0; column->kind == DESCRIBED_LEVELS && k < column->levels.count; k++) {
        paper_row(paper, column->levels.items[k], column->column);
        add_level(paper, column, groups, k);
    }
    if (!(column->figures->missing > 0)) return;
    paper_row(paper, MISSING_LEVEL, column->column);
    for (int64_t group = 0; group < groups; group++)
        paper_cell(paper, figure_count(column->figures[group].missing).text);
}

void tabulate_description(Arena *scratch, const Description *description, Tree *parent) {
    Paper paper = paper_begin(scratch, parent);
    int64_t groups = description->classes.count + 1;
    tree_text(paper.table, "caption",
              paper_text(&paper, "Characteristics by %s", description->target));
    paper_heading(&paper, "Characteristic");
    paper_heading(&paper, "Overall");
    for (int64_t k = 0; k + 1 < groups; k++)
        paper_heading(&paper, paper_text(&paper, "%s = %s", description->target,
                                         description->classes.items[k]));
    paper_heading(&paper, "SMD");
    paper_row(&paper, "n", NULL);
    for (int64_t group = 0; group < groups; group++)
        paper_cell(&paper, figure_count(description->rows[group]).text);
    for (int32_t j = 0; j < description->count; j++)
        add_column(&paper, &description->columns[j], groups);
    paper_note(&paper, "A share is of those who have a value. SD, standard deviation.");
    paper_note(&paper,
               groups == 3
                   ? "SMD, standardised mean difference: the second class less the first, and for "
                     "levels its size."
                   : "SMD, standardised mean difference: its mean size over the pairs of classes.");
    if (description->weights)
        paper_note(&paper,
                   paper_text(&paper,
                              description->sampled ? "All but the counts are weighted by %s."
                                                   : "Weighted by %s.",
                              description->weights));
    if (description->rows_without_outcome > 0)
        paper_note(&paper, paper_text(&paper, "Left out for a missing outcome: %s.",
                                      figure_count(description->rows_without_outcome).text));
}
