#include "backend/backend.h"

#include "table/times.h"

odds_status backend_prepare(Job *job, Backend *backend, const OutcomeSpec *outcome,
                            const FrameSpec *spec, const char *by) {
    ModelFrame *frame = &backend->frame;
    *frame = (ModelFrame){spec, outcome, .family = &BINOMIAL, .by_name = by};
    bool drops = false;
    TRY(backend->summarise(job, backend));
    TRY(frame_require_classes(job, frame));
    if (switch_value(spec->checks, true)) TRY(frame_screen(job, frame));
    TRY(frame_notice_missing(job, frame, &drops));
    TRY(backend->settle(job, backend, drops));
    TRY(frame_require_classes(job, frame));
    TRY(frame_refuse_missing(job, frame));
    if (frame->time != NONE)
        TRY(column_times(job, frame->table, "time", frame->time, frame->outcome.weights,
                         &frame->times));
    return frame_plan(job, frame);
}

Groups alike_rows(const ModelFrame *frame) {
    int32_t index = frame->group != NONE ? frame->group : frame->cluster;
    const Column *column = index == NONE ? NULL : &frame->table->columns[index];
    return column ? (Groups){column->codes, column->level_count} : (Groups){0};
}

void backend_close(Backend *backend) {
    if (backend) reader_close(backend->reader);
}
