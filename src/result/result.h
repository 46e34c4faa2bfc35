/* What a call found, as one tree. The getters, the JSON and the report read nothing else. */
#ifndef ODDS_RESULT_RESULT_H
#define ODDS_RESULT_RESULT_H

#include "base/job.h"
#include "base/tree.h"
#include "table/table.h"

struct odds_result {
    Arena arena;
    Tree root;
};

odds_status result_write_json(Job *job, const odds_result *result, const odds_output *output);

/* Takes over job->kept, so the job can add no more notices. */
odds_status result_begin(Job *job, odds_result **result, Tree **root);
odds_status result_end(Job *job, const Tree *root);

/* Returns the key "shown", which it begins. */
Tree *add_notices(Tree *root, Job *job);
void add_input(Tree *root, const Layout *input);

/* A model's target, its family and its classes. */
void add_outcome(Tree *root, const odds_model *model);

#endif
