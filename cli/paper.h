/* The tables for a paper, and the flag --save-table. Without it, the first three do nothing. */
#ifndef ODDS_CLI_PAPER_H
#define ODDS_CLI_PAPER_H

#include "command.h"

/* Refuses a file of no known format before any work, and has a fit's result hold the table. */
odds_status ask_for_table(Run *run);
odds_status save_table(Run *run);
void show_table_path(const Run *run);

/* All that describe and effects print. */
void show_paper_table(const Run *run);

#endif
