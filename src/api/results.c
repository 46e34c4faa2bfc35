#include <string.h>

#include "api/call.h"
#include "report/page.h"
#include "result/result.h"

static Member member_named(const odds_result *result, const char *key) {
    if (!result || !key) return (Member){0};
    const char *dot = strrchr(key, '.');
    return result_find(result, key, dot ? (size_t)(dot - key) : 0, NOT_IN_A_LIST,
                       dot ? dot + 1 : key);
}

static Member member_at(const odds_result *result, const char *list, int64_t index,
                        const char *key) {
    if (!result || !list || !key || index < 0) return (Member){0};
    return result_find(result, list, strlen(list), index, key);
}

double odds_result_number(const odds_result *result, const char *key) {
    return member_number(member_named(result, key));
}

const char *odds_result_text(const odds_result *result, const char *key) {
    return member_text(member_named(result, key));
}

int64_t odds_result_length(const odds_result *result, const char *list) {
    return result && list ? result_length(result, list) : 0;
}

double odds_result_number_at(const odds_result *result, const char *list, int64_t index,
                             const char *key) {
    return member_number(member_at(result, list, index, key));
}

const char *odds_result_text_at(const odds_result *result, const char *list, int64_t index,
                                const char *key) {
    return member_text(member_at(result, list, index, key));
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
    return job_end(&job, page_write(&job, result->page, output), error);
}
