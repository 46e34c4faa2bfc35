/* No flag is passed over in silence: not for a later one, and not for want of anything to act on.
 * Flags that contradict each other are the library's to refuse. */
#ifndef ODDS_CLI_OVERRULED_H
#define ODDS_CLI_OVERRULED_H

#include "command.h"

/* Before `flag` takes `value`, which is NULL for a switch. A second file, column or label is
 * refused, since both may be meant. A second setting overrides the first, with a warning. */
odds_status check_repetition(Run *run, const Flag *flag, const char *value);

/* Names each flag that the rest of the command line leaves without effect. */
void warn_of_idle_flags(const Run *run);

/* For the first word that follows a complete request for help or the version. */
void warn_of_surplus(const char *word);

#endif
