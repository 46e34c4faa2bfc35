/* Tables for a paper. One is a tree of text: `caption`, `headings`, `notes` and `rows`, each of
 * which has a `label`, its `cells`, and the label that it stands `under`, if any. */
#ifndef ODDS_PAPER_PAPER_H
#define ODDS_PAPER_PAPER_H

#include "analyse/describe.h"
#include "analyse/effects.h"
#include "base/tree.h"
#include "train/fit.h"

/* Each adds the key "table", and leaves it to the caller to check both arenas. */
void tabulate_odds_ratios(Arena *scratch, const Fit *fit, Tree *parent);
void tabulate_effects(Arena *scratch, const AverageEffects *effects, Tree *parent);
void tabulate_description(Arena *scratch, const Description *description, Tree *parent);

/* `format` is html, md, tex or csv, or a file's name that ends so. */
odds_status paper_check_format(Job *job, const char *format);
odds_status paper_write(Job *job, Tree table, const char *format, const odds_output *output);

#endif
