#include "table/reader.h"

#include <stdlib.h>

#include "table/convert.h"
#include "table/csv.h"
#include "table/libsvm.h"

struct Reader {
    Arena arena;
    ReadPlan plan;
    MissingList missing;
    enum { FROM_MEMORY, FROM_CSV, FROM_LIBSVM } from;

    Table view; /* of data in memory, whose names it borrows */
    bool view_given;

    Stream stream;
    Csv csv;
    Libsvm libsvm;
};

static odds_status open_view(Job *job, const Table *table, Reader *reader) {
    if (!table) return OUT_OF_MEMORY(job);
    reader->view = *table;
    reader->view.columns = COPY(&reader->arena, Column, table->columns, table->column_count);
    CHECK_MEMORY(job, &reader->arena);
    TRY(table_choose(job, &reader->view, &reader->plan));
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &reader->view.columns[j];
        if (column->kind == COLUMN_UNREAD && (column->want || column->keep_typed))
            return FAIL(job, ODDS_BAD_DATA,
                        "column %s holds neither numbers nor text (lists or bytes, say); convert "
                        "it, or leave it out",
                        EXCERPT(column->name));
    }
    return table_convert(job, &reader->arena, &reader->missing, &reader->view);
}

static odds_status check_libsvm_options(Job *job, const char *file) {
    const ReadSpec *spec = job->reading;
    if (spec->quote)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{quote} is for separated text, and %s is read as LIBSVM; leave it out, or "
                    "give {format csv}",
                    file);
    const char *unused = spec->delimiter                  ? "{delimiter}"
                         : spec->header == SWITCH_ON      ? "{header}"
                         : spec->header_rows              ? "{header-rows}"
                         : spec->decimal == DECIMAL_COMMA ? "{decimal}"
                                                          : NULL;
    if (!unused) return ODDS_OK;
    return job_notice(job, "unused-option", NULL, "%s has no effect, since %s is read as LIBSVM",
                      ADVICE(unused), file);
}

odds_status reader_open(Job *job, const odds_data *data, const ReadPlan *plan, Reader **opened) {
    Reader *reader = *opened = calloc(1, sizeof *reader);
    if (!reader) return OUT_OF_MEMORY(job);
    if (!data) return FAIL(job, ODDS_BAD_USAGE, "the data is NULL");
    reader->plan = *plan;
    TRY(missing_list_make(job, &reader->arena, plan->na, &reader->missing));
    if (!data_path(data) && (job->reading->quote || job->reading->header_rows) &&
        !job->has_test_file)
        return FAIL(job, ODDS_BAD_USAGE, "{%s} is for a file of text, not for data in memory",
                    job->reading->quote ? "quote" : "header-rows");
    if (!data_path(data)) return open_view(job, data_table(data), reader);

    job_stage(job, "reading", -1);
    TRY(stream_open(job, data_path(data), &reader->stream));
    const ReadSpec *spec = job->reading;
    bool csv_implied = spec->delimiter || spec->header_rows || spec->header == SWITCH_ON;
    bool libsvm = spec->format == FORMAT_AUTO ? !csv_implied && libsvm_recognise(&reader->stream)
                                              : spec->format == FORMAT_LIBSVM;
    reader->from = libsvm ? FROM_LIBSVM : FROM_CSV;
    if (libsvm) return check_libsvm_options(job, source_name(reader->stream.source));
    return csv_open(job, &reader->stream, &reader->plan, &reader->missing, &reader->csv);
}

static odds_status read_rows(Job *job, Reader *reader, bool whole, Table **table) {
    if (reader->from == FROM_MEMORY) {
        *table = &reader->view;
        if (reader->view_given) reader->view.rows = 0;
        reader->view_given = true;
        return ODDS_OK;
    }
    if (reader->from == FROM_CSV) {
        *table = &reader->csv.table;
        return whole ? csv_read_all(job, &reader->csv) : csv_read_batch(job, &reader->csv);
    }
    *table = &reader->libsvm.table;
    TRY(libsvm_read(job, &reader->stream, whole, &reader->libsvm));
    if (whole && !(*table)->rows) return ODDS_OK;
    TRY(table_choose(job, *table, &reader->plan));
    return table_convert(job, &reader->libsvm.arena, &reader->missing, *table);
}

odds_status reader_read_all(Job *job, Reader *reader, Table **table) {
    TRY(read_rows(job, reader, true, table));
    stream_free_windows(&reader->stream);
    if ((*table)->rows) return ODDS_OK;
    const Layout *layout = &(*table)->layout;
    return FAIL(job, ODDS_BAD_DATA, "%s has %s", layout->file,
                layout->header && reader->from == FROM_CSV ? "a header but no rows" : "no rows");
}

odds_status reader_read_batch(Job *job, Reader *reader, Table **table) {
    return read_rows(job, reader, false, table);
}

void reader_close(Reader *reader) {
    if (!reader) return;
    csv_free(&reader->csv);
    libsvm_free(&reader->libsvm);
    stream_close(&reader->stream);
    arena_free(&reader->arena);
    free(reader);
}
