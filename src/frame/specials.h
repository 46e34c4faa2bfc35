/* Numbers that are codes, such as 999 for "unknown". */
#ifndef ODDS_FRAME_SPECIALS_H
#define ODDS_FRAME_SPECIALS_H

#include "frame/frame.h"

/* Reads the option "special", as soon as a table's names are known. */
odds_status take_specials(Job *job, ModelFrame *frame);

/* A copy, in job->scratch, in which the input's special values are missing. */
odds_status mask_specials(Job *job, const Column *column, int64_t rows, const Input *input,
                          Column *masked);

/* Gives the frame a table with such copies, so that no line, curve or cut is learnt from a code. */
odds_status frame_mask_specials(Job *job, ModelFrame *frame);

#endif
