/* Users' text in C source: as the name of a member, as a string and within a comment. */
#ifndef ODDS_EXPORT_C_NAMES_H
#define ODDS_EXPORT_C_NAMES_H

#include "base/job.h"
#include "effect/effect.h"

/* A distinct identifier for each input, in job->scratch. */
odds_status c_members(Job *job, const Encoding *encoding, const char ***members);

/* Each returns a piece. A string is plain ASCII, so its bytes hold under any character set. */
const char *c_string(Job *job, const char *text);
const char *c_remark(Job *job, const char *text);
const char *c_number(Job *job, double value);

#endif
