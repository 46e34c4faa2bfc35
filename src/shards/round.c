/* Hands a request to the caller's engine, and takes in the answers. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "shards/driver.h"

typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
} Inbox;

static int receive(void *context, const char *bytes, size_t count) {
    Inbox *inbox = context;
    if (!count) return 0;
    if (count > inbox->capacity - inbox->length) {
        size_t capacity = 2 * inbox->length + count;
        char *grown = realloc(inbox->bytes, capacity);
        inbox->failed |= !grown;
        if (!grown) return ENOMEM;
        inbox->bytes = grown;
        inbox->capacity = capacity;
    }
    memcpy(inbox->bytes + inbox->length, bytes, count);
    inbox->length += count;
    return 0;
}

static odds_status run_round(Job *job, const Driver *driver, const odds_round *round,
                             Answer *answer) {
    const Inbox *inbox = round->answers.context;
    odds_error error = {0};
    odds_status status = driver->run_round(driver->context, round, &error);
    if (inbox->failed) return OUT_OF_MEMORY(job);
    if (status) return FAIL(job, status, "%s", *error.message ? error.message : "a round failed");
    *answer = (Answer){0};
    return inbox->length ? answers_merge(job, (Span){inbox->bytes, inbox->length}, answer)
                         : ODDS_OK;
}

odds_status driver_ask(Job *job, Driver *driver, ShardRequest *request, Answer *answer) {
    Span message;
    int64_t *columns = NEW(&job->scratch, int64_t, request->column_count), count = 0;
    TRY(message_pack(job, &REQUEST, request, &message));
    for (int32_t j = 0; j < request->column_count; j++)
        if (request->columns[j].use != USE_NONE) columns[count++] = j;
    TRY(job_poll(job, true));

    Inbox inbox = {0};
    odds_round round = {message.text, message.length, columns, count, {NULL, receive, &inbox}};
    odds_status status = run_round(job, driver, &round, answer);
    free(inbox.bytes);
    TRY(status);

    int64_t *length = &driver->backend.frame.length;
    if (!driver->backend.round_trips++) *length = answer->rows;
    if (!*length) return FAIL(job, ODDS_BAD_DATA, "the data has no rows");
    if (answer->rows != *length)
        return FAIL(job, ODDS_BAD_DATA,
                    "the shards had %lld rows, and now have %lld; they must stay the same "
                    "throughout a fit",
                    (long long)*length, (long long)answer->rows);
    if (answer->request != message_checksum(message))
        return FAIL(job, ODDS_BAD_USAGE, "the answers are to another round's request");
    return ODDS_OK;
}
