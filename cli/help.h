/* The help pages. */
#ifndef ODDS_CLI_HELP_H
#define ODDS_CLI_HELP_H

#include "command.h"

void show_version(void);
void show_overview(void);
void show_help(const Command *command);

#endif
