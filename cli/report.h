/* The flag --report. Each of these does nothing without it. */
#ifndef ODDS_CLI_REPORT_H
#define ODDS_CLI_REPORT_H

#include "command.h"

/* Sets the options that make a result hold its page. `words` follow the program's name. */
odds_status ask_for_report(Run *run, int count, char **words);

odds_status save_report(Run *run);
void show_report_path(const Run *run);

#endif
