#include "base/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"

static odds_status cannot_write(Job *job, const Sink *sink, int problem) {
    const char *name = sink->output.path ? sink->output.path : "the output";
    return FAIL(job, ODDS_BAD_FILE, "cannot write %s: %s", name, strerror(problem));
}

/* In the destination's folder, so that renaming is atomic. */
static odds_status open_temporary(Job *job, Sink *sink) {
    char resolved[PATH_MAX]; /* a link stays a link, and its target is replaced */
    const char *path = realpath(sink->output.path, resolved) ? resolved : sink->output.path;
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0;
    sink->destination = arena_text(&job->kept, path);
    for (int attempt = 0; sink->file < 0; attempt++) {
        sink->temporary = arena_format(&job->kept, "%.*s.oddsmith-%ld-%d.tmp", folder_length, path,
                                       (long)getpid(), attempt);
        CHECK_MEMORY(job, &job->kept);
        sink->file = open(sink->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (sink->file < 0 && errno != EEXIST) return cannot_write(job, sink, errno);
    }
    return ODDS_OK;
}

odds_status sink_open(Job *job, const odds_output *output, Sink *sink) {
    if (!output || (!output->path && !output->write))
        return FAIL(job, ODDS_BAD_USAGE, "an output needs a path or a write function");
    sink->output = *output;
    sink->file = -1;
    sink->temporary = sink->destination = NULL;
    sink->problem = 0;
    sink->used = 0;
    if (!output->path) return ODDS_OK;

    struct stat old;
    bool exists = stat(output->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { /* a pipe or a device cannot be replaced */
        sink->file = open(output->path, O_WRONLY | O_CLOEXEC);
        return sink->file < 0 ? cannot_write(job, sink, errno) : ODDS_OK;
    }
    if (exists && access(output->path, W_OK) != 0) return cannot_write(job, sink, errno);
    TRY(open_temporary(job, sink));
    if (exists) (void)fchmod(sink->file, old.st_mode & 0777);
    return ODDS_OK;
}

static void send_bytes(Sink *sink, const char *bytes, size_t count) {
    if (!sink->output.path && count && !sink->problem)
        sink->problem = sink->output.write(sink->output.context, bytes, count);
    while (sink->output.path && count && !sink->problem) {
        ssize_t written = write(sink->file, bytes, count);
        if (written >= 0) {
            bytes += written;
            count -= (size_t)written;
        } else if (errno != EINTR) {
            sink->problem = errno;
        }
    }
}

static void send_buffer(Sink *sink) {
    send_bytes(sink, sink->buffer, sink->used);
    sink->used = 0;
}

void sink_write(Sink *sink, const char *bytes, size_t count) {
    if (sink->used + count > sizeof sink->buffer) send_buffer(sink);
    if (count > sizeof sink->buffer) {
        send_bytes(sink, bytes, count);
    } else if (count) {
        memcpy(sink->buffer + sink->used, bytes, count);
        sink->used += count;
    }
}

void sink_text(Sink *sink, const char *text) {
    sink_write(sink, text, strlen(text));
}

void sink_number(Sink *sink, double value) {
    NumberText number;
    size_t length = number_write(value, &number);
    sink_write(sink, number.text, length);
}

odds_status sink_flush(Job *job, Sink *sink) {
    send_buffer(sink);
    return sink->problem ? cannot_write(job, sink, sink->problem) : ODDS_OK;
}

odds_status sink_close(Job *job, Sink *sink, odds_status status) {
    if (status == ODDS_OK) status = sink_flush(job, sink);
    if (status == ODDS_OK && sink->temporary && fsync(sink->file) != 0)
        status = cannot_write(job, sink, errno);
    if (sink->file >= 0 && close(sink->file) != 0 && status == ODDS_OK)
        status = cannot_write(job, sink, errno);
    if (!sink->temporary) return status;
    if (status == ODDS_OK && rename(sink->temporary, sink->destination) != 0)
        status = cannot_write(job, sink, errno);
    if (status != ODDS_OK) (void)unlink(sink->temporary);
    return status;
}
