/* The files that a command writes are drafts until its work is done. Then they all take their
 * places, or after a failure or Ctrl-C none does. */
#ifndef ODDS_CLI_DRAFTS_H
#define ODDS_CLI_DRAFTS_H

#include "command.h"

/* Where to write what `path` is to hold. */
const odds_output *draft_of(const char *path);

/* Keeps the drafts if `status`, that of the work, is ODDS_OK. Returns the first failure. */
odds_status settle_drafts(Run *run, odds_status status);

#endif
