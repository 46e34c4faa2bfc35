/* While the library works: a progress bar on a terminal, and Ctrl-C as a request to stop. */
#ifndef ODDS_CLI_PROGRESS_H
#define ODDS_CLI_PROGRESS_H

#include "oddsmith.h"

/* From here on a first Ctrl-C cancels the calls that take `options`, so that they remove their
 * temporary files; a second one ends the process. */
void begin_work(odds_options *options);

/* Clears the bar. If a signal came meanwhile, the process now ends by that signal. */
void end_work(void);

void clear_progress(void);

#endif
