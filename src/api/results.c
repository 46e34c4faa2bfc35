#include <math.h>

#include "api/call.h"
#include "report/page.h"

/* An object counts as a list of one. */
static Tree entry_of(const odds_result *result, const char *list, int64_t index) {
    Tree node = result && list ? tree_in(result->root, list) : (Tree){0};
    if (node.type == TREE_LIST) return tree_child(node, index);
    return node.type == TREE_OBJECT && index == 0 ? node : (Tree){0};
}

double odds_result_number(const odds_result *result, const char *key) {
    return odds_result_number_at(result, "", 0, key);
}

const char *odds_result_text(const odds_result *result, const char *key) {
    return odds_result_text_at(result, "", 0, key);
}

int64_t odds_result_length(const odds_result *result, const char *list) {
    Tree node = result && list ? tree_in(result->root, list) : (Tree){0};
    return node.type == TREE_OBJECT ? 1 : node.count;
}

double odds_result_number_at(const odds_result *result, const char *list, int64_t index,
                             const char *key) {
    return key ? number_in(entry_of(result, list, index), key) : NAN;
}

const char *odds_result_text_at(const odds_result *result, const char *list, int64_t index,
                                const char *key) {
    return key ? text_in(entry_of(result, list, index), key) : NULL;
}

odds_status odds_result_write_json(const odds_result *result, const odds_output *output,
                                   odds_error *error) {
    REQUIRE(result);
    REQUIRE(output);
    Job job;
    job_begin(&job, NULL);
    return job_end(&job, result_write_json(&job, result, output), error);
}

odds_status odds_result_write_html(const odds_result *result, const odds_output *output,
                                   odds_error *error) {
    REQUIRE(result);
    REQUIRE(output);
    Job job;
    job_begin(&job, NULL);
    return job_end(&job, page_write(&job, result->root, output), error);
}
