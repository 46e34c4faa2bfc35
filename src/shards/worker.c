/* Bytes in, bytes out: a worker answers a request, or merges answers. */
#include "base/sink.h"
#include "shards/shard.h"
#include "shards/shards.h"

static odds_status send(Job *job, Answer *answer, const odds_output *output) {
    Span message;
    Sink *sink = NEW(&job->scratch, Sink, 1);
    TRY(message_pack(job, &ANSWER, answer, &message));
    TRY(sink_open(job, output, sink));
    sink_write(sink, message.text, message.length);
    return sink_close(job, sink, ODDS_OK);
}

static odds_status answer_shard(Job *job, Shard *shard, uint64_t checksum,
                                const odds_output *output) {
    Answer answer;
    TRY(answer_open(job, shard->request, &answer));
    answer.request = checksum;
    answer.first_row = shard->first_row;
    answer.rows = shard->table->rows;
    TRY(shard->request->task == TASK_CENSUS ? shard_count(job, shard, &answer.census)
                                            : shard_reduce(job, shard, &answer));
    return send(job, &answer, output);
}

odds_status shards_answer(Job *job, Span message, const odds_data *data, int64_t first_row,
                          const odds_output *output) {
    if (data_path(data))
        return FAIL(job, ODDS_BAD_USAGE, "a shard is data in memory, not the name of a file");
    if (first_row < 0 || first_row >= INT64_MAX - odds_data_row_count(data))
        return FAIL(job, ODDS_BAD_USAGE, "a shard cannot start at row %lld", (long long)first_row);
    ShardRequest request = {0};
    TRY(message_unpack(job, &REQUEST, &(Span){message.text, message.length}, &request));

    /* The driver says how cells are read; the worker's own options, only how it runs. */
    const ReadSpec *own = job->reading;
    job->reading = &(ReadSpec){.na = request.na};

    Shard shard = {.request = &request, .first_row = first_row};
    Reader *reader = NULL;
    odds_status status = shard_open(job, data, &reader, &shard);
    if (!status) status = answer_shard(job, &shard, message_checksum(message), output);
    reader_close(reader);
    job->reading = own;
    return status;
}

odds_status shards_merge(Job *job, Span answers, const odds_output *output) {
    Answer total;
    TRY(answers_merge(job, answers, &total));
    return send(job, &total, output);
}
