/* The files that a command line names. */
#ifndef ODDS_CLI_FILES_H
#define ODDS_CLI_FILES_H

#include "command.h"

/* Refuses, before any work, a file to be written that cannot be, or that holds an input. */
odds_status check_outputs(Run *run);

/* Fills run->data from the one operand. */
odds_status open_data(Run *run);

/* Fills run->loaded from --model. */
odds_status load_model(Run *run);

/* The file that --output names, else standard output. */
odds_output output_or_standard(const Run *run);

/* Drafts run->made as --output, if that was given. */
odds_status save_model(Run *run);

/* Says where the model went, or how to keep it. */
void show_destination(const Run *run);

#endif
