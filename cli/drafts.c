#include "drafts.h"

#include <string.h>

#include "platform/platform.h"
#include "text.h"

typedef struct Draft {
    struct Draft *older;
    const char *path;
    odds_output output;
    Replacement replacement;
    bool is_open;
    Errno problem; /* the first */
} Draft;

static Draft *newest;

/* The first bytes open it, so a command that is refused never waits on a named pipe. */
static int write_draft(void *context, const char *bytes, size_t count) {
    Draft *draft = context;
    if (!draft->is_open && !draft->problem) {
        draft->problem = replacement_open(draft->path, &draft->replacement);
        draft->is_open = !draft->problem;
    }
    if (!draft->problem)
        draft->problem = file_write(draft->replacement.file, bytes, count, was_interrupted);
    return draft->problem;
}

const odds_output *draft_of(const char *path) {
    Draft *draft = allocate(1, sizeof *draft);
    *draft = (Draft){newest, path, .output = {.write = write_draft, .context = draft}};
    newest = draft;
    return &draft->output;
}

static odds_status outcome(Run *run, const Draft *draft, odds_status status) {
    if (!draft->problem) return status;
    return fail(run, ODDS_BAD_FILE,
                format("cannot write %s: %s", draft->path, strerror(draft->problem)));
}

odds_status settle_drafts(Run *run, odds_status status) {
    for (Draft *draft = newest; draft; draft = draft->older) {
        if (status == ODDS_OK && !write_draft(draft, "", 0))
            draft->problem = replacement_sync(&draft->replacement);
        status = outcome(run, draft, status);
    }
    if (was_interrupted()) status = fail(run, ODDS_CANCELLED, "cancelled");

    /* From here on, ending by Ctrl-C would say that the older files are still there. */
    if (status == ODDS_OK && newest) signals_outlast_ctrl_c();
    for (; newest; newest = newest->older) {
        if (!newest->is_open) continue;
        newest->problem = replacement_close(&newest->replacement, status == ODDS_OK);
        if (status == ODDS_OK) status = outcome(run, newest, status);
    }
    return status;
}
