/* What the files that read the options on columns call in each other. */
#ifndef ODDS_FRAME_COLUMN_SPECS_H
#define ODDS_FRAME_COLUMN_SPECS_H

#include "frame/frame.h"

/* Refuses an option that names a column with another role. */
odds_status require_feature(Job *job, const ModelFrame *frame, const char *option, int32_t column);

/* The options "shape", "monotone", "pairs" and "auto", once the others are read. */
odds_status take_bendings(Job *job, ModelFrame *frame);

#endif
