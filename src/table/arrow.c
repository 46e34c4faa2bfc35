/* Data from an Arrow stream: its batches are gathered, and then each field becomes a column. */
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "table/arrow_column.h"
#include "table/bounds.h"
#include "table/data.h"

enum { THREADED_CELLS = 1 << 16 };

/* What the data owns. */
typedef struct {
    Arena arena;
    struct ArrowSchema schema;
    ArrowBatches batches;
    ArrowColumn *columns;
    int64_t column_count;
} Import;

static void release_batches(ArrowBatches *batches) {
    for (int64_t b = 0; b < batches->count; b++) batches->items[b].release(&batches->items[b]);
    batches->count = 0;
}

static void import_free(void *owned) {
    Import *import = owned;
    release_batches(&import->batches);
    if (import->schema.release) import->schema.release(&import->schema);
    for (int64_t j = 0; j < import->column_count; j++) arena_free(&import->columns[j].arena);
    arena_free(&import->arena);
    free(import);
}

static odds_status refuse_stream(Job *job, struct ArrowArrayStream *stream, int problem) {
    const char *message = stream->get_last_error(stream);
    TRY(job_poll(job, true)); /* an interrupt may be why */
    if (message) return FAIL(job, ODDS_BAD_DATA, "the Arrow stream failed: %s", message);
    return FAIL(job, ODDS_BAD_DATA, "the Arrow stream failed with the error number %d", problem);
}

static odds_status read_schema(Job *job, struct ArrowArrayStream *stream, Import *import) {
    struct ArrowSchema schema = {0};
    int problem = stream->get_schema(stream, &schema);
    if (problem) return refuse_stream(job, stream, problem);
    import->schema = schema;
    if (strcmp(schema.format, "+s") != 0)
        return FAIL(job, ODDS_BAD_USAGE, "the Arrow stream holds a single column; give a table");
    if (schema.n_children > MAX_COLUMNS)
        return FAIL(job, ODDS_BAD_DATA, "the Arrow stream has more than the limit of %d columns",
                    MAX_COLUMNS);
    import->columns = NEW(&import->arena, ArrowColumn, schema.n_children);
    CHECK_MEMORY(job, &import->arena);
    import->column_count = schema.n_children;
    return ODDS_OK;
}

static odds_status gather_batches(Job *job, struct ArrowArrayStream *stream, Import *import) {
    ArrowBatches *batches = &import->batches;
    for (;;) {
        TRY(job_poll(job, false));
        struct ArrowArray batch = {0};
        int problem = stream->get_next(stream, &batch);
        if (problem) return refuse_stream(job, stream, problem);
        if (!batch.release) return ODDS_OK;

        bool sound = batch.n_children == import->column_count && batch.length >= 0 &&
                     batch.offset >= 0 && batch.n_buffers >= 1;
        struct ArrowArray *items = NULL;
        if (sound && batch.length)
            items = arena_grow(&import->arena, batches->items, batches->count, sizeof batch);
        if (items) {
            items[batches->count] = batch;
            *batches = (ArrowBatches){items, batches->count + 1, batches->rows + batch.length};
        } else {
            batch.release(&batch);
        }
        CHECK_MEMORY(job, &import->arena);
        if (!sound)
            return FAIL(job, ODDS_BAD_DATA, "a batch of the Arrow stream does not fit its schema");
    }
}

typedef struct {
    Job *job;
    Import *import;
} Making;

static void make_column(void *context, int64_t field, int worker) {
    const Making *making = context;
    Import *import = making->import;
    arrow_column_make(making->job, worker, &import->schema, &import->batches, field,
                      &import->columns[field]);
}

static odds_status make_columns(Job *job, Import *import, odds_data *data) {
    if (import->batches.rows * import->column_count < THREADED_CELLS) job->threads = 1;
    TRY(parallel_for(job, import->column_count, make_column, &(Making){job, import}));
    TRY(job_poll(job, false));
    bool borrowed = false;
    for (int32_t j = 0; j < import->column_count; j++) {
        const ArrowColumn *made = &import->columns[j];
        CHECK_MEMORY(job, &made->arena);
        TRY(data_add_column(data, import->schema.children[j]->name, made->column, &job->error));
        if (made->fault)
            return FAIL(job, ODDS_BAD_DATA, "%s: %s",
                        table_place(data_table(data), made->faulty_row, j).text, made->fault);
        borrowed |= made->borrowed;
    }
    if (!borrowed) release_batches(&import->batches);
    return ODDS_OK;
}

static odds_status import_stream(Job *job, struct ArrowArrayStream *stream, odds_data **data) {
    if (!data) return FAIL(job, ODDS_BAD_USAGE, "there is no place for the data: it is NULL");
    Import *import = calloc(1, sizeof *import);
    if (!import) return OUT_OF_MEMORY(job);
    job_stage(job, "reading", -1);
    odds_status status = read_schema(job, stream, import);
    if (!status) status = gather_batches(job, stream, import);
    if (!status) status = odds_data_new(import->batches.rows, data, &job->error);
    if (status) {
        import_free(import);
        return status;
    }
    data_adopt(*data, import, import_free);
    return make_columns(job, import, *data);
}

odds_status odds_data_from_arrow(struct ArrowArrayStream *stream, const odds_options *options,
                                 odds_data **data, odds_error *error) {
    if (data) *data = NULL;
    if (!stream || !stream->release)
        return FAIL_INTO(error, ODDS_BAD_USAGE, "the Arrow stream is NULL, or has been read");
    Job job;
    job_begin(&job, options);
    odds_status status = import_stream(&job, stream, data);
    stream->release(stream);
    if (status && data) {
        odds_data_free(*data);
        *data = NULL;
    }
    return job_end(&job, status, error);
}
