/* What a call found, as one tree. The getters, the JSON and the report read nothing else. */
#ifndef ODDS_RESULT_RESULT_H
#define ODDS_RESULT_RESULT_H

#include "base/job.h"
#include "base/tree.h"

struct odds_result {
    Arena arena;
    Tree root;
};

odds_status result_write_json(Job *job, const odds_result *result, const odds_output *output);

#endif
