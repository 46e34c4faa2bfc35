#include "backend/backend.h"

odds_status backend_prepare(Job *job, Backend *backend, const OutcomeSpec *outcome,
                            const FrameSpec *spec) {
    ModelFrame *frame = &backend->frame;
    *frame = (ModelFrame){spec, outcome, .family = &BINOMIAL};
    bool drops = false;
    TRY(backend->summarise(job, backend));
    TRY(frame_require_classes(job, frame));
    if (switch_value(spec->checks, true)) TRY(frame_screen(job, frame));
    TRY(frame_notice_missing(job, frame, &drops));
    TRY(backend->settle(job, backend, drops));
    TRY(frame_require_classes(job, frame));
    TRY(frame_refuse_missing(job, frame));
    return frame_plan(job, frame);
}

void backend_close(Backend *backend) {
    if (backend) reader_close(backend->reader);
}
