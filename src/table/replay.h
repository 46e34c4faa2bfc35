/* Lets a job open the same pipe, or standard input, again after reading it to its end. */
#ifndef ODDS_TABLE_REPLAY_H
#define ODDS_TABLE_REPLAY_H

#include "base/job.h"
#include "platform/platform.h"

/* It starts zeroed, and the job points to it. source_open does the rest. */
struct Replay {
    bool begun, owns_file;
    File file;
    int64_t origin;
};

static inline void replay_close(const Replay *replay) {
    if (replay->owns_file) file_close(replay->file);
}

#endif
