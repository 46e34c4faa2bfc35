#include "export/sql_dialect.h"

#include <string.h>

#include "base/number.h"
#include "export/script.h"

/* SQLite's 2,000 columns include the two results. */
static const SqlDialect DIALECTS[] = {
    [DIALECT_SQLITE] = {"SQLite", "REAL", "TEXT", NULL, "min", "max", '"', 1998, 0},
    [DIALECT_POSTGRES] = {"PostgreSQL", "float8", "text", "'NaN'::float8", "least", "greatest", '"',
                          1600, 63},
    [DIALECT_DUCKDB] = {"DuckDB", "DOUBLE", "VARCHAR", "'NaN'::DOUBLE", "least", "greatest", '"', 0,
                        0},
    [DIALECT_SPARK] = {"Spark", "DOUBLE", "STRING", "double('NaN')", "least", "greatest", '`', 0,
                       0},
};

const SqlDialect *sql_dialect(const Job *job) {
    return &DIALECTS[job->options->export.dialect];
}

/* `text` between quotes, with each byte of `doubled` written twice. */
static const char *quoted(Job *job, const char *text, char quote, const char *doubled) {
    char *result = piece_room(job, text, 2), *at = result;
    if (!result) return "";
    *at++ = quote;
    for (; *text; text++) {
        if (strchr(doubled, *text)) *at++ = *text;
        *at++ = *text;
    }
    *at = quote;
    return result;
}

const char *sql_name(Job *job, const char *name) {
    char quote = sql_dialect(job)->quote;
    return quoted(job, name, quote, (char[]){quote, 0});
}

/* Spark replaces ${name} before it parses, so a brace is escaped too. */
static const char *spark_text(Job *job, const char *text) {
    char *result = piece_room(job, text, 2), *at = result;
    if (!result) return "";
    *at++ = '\'';
    for (; *text; text++) {
        if (strchr("'\\{", *text)) *at++ = '\\';
        *at++ = *text;
    }
    *at = '\'';
    return result;
}

const char *sql_text(Job *job, const char *text) {
    DialectChoice dialect = job->options->export.dialect;
    if (dialect == DIALECT_SPARK) return spark_text(job, text);
    /* In E'...' a backslash means the same, whatever standard_conforming_strings is. */
    if (dialect == DIALECT_POSTGRES && strchr(text, '\\'))
        return piece(job, "E%s", quoted(job, text, '\'', "'\\"));
    return quoted(job, text, '\'', "'");
}

/* All 17 digits, since SQLite misreads some shortest forms by a bit. Without its ending a number
 * would be an integer or a decimal. */
const char *sql_number(Job *job, double value) {
    NumberText number = number_in_full(value);
    const char *ending = strchr(number.text, 'e') ? "" : "e0";
    if (job->options->export.dialect == DIALECT_POSTGRES) ending = "::float8";
    if (job->options->export.dialect == DIALECT_SPARK) ending = "D";
    return piece(job, "%s%s", number.text, ending);
}

/* Why the dialect cannot spell a name, or NULL. */
static const char *name_fault(const Job *job, const char *name) {
    if (!*name) return "is empty";
    if (job->options->export.dialect == DIALECT_SPARK && strstr(name, "${"))
        return "holds ${, which Spark replaces even within quotes";
    return NULL;
}

odds_status sql_table(Job *job, const char **table) {
    const char *typed = job->options->export.table ? job->options->export.table : "data";
    char *name = piece_room(job, typed, 1);
    CHECK_MEMORY(job, &job->scratch);
    *table = "";
    for (const char *at = typed;; at++) {
        size_t length = 0;
        for (; *at && *at != '.'; at++) {
            at += at[0] == '\\' && at[1] == '.';
            name[length++] = *at;
        }
        name[length] = 0;
        const char *fault = name_fault(job, name);
        if (fault)
            return FAIL(job, ODDS_BAD_USAGE,
                        "{table} takes NAME or SCHEMA.NAME, with \\. for a dot within a name, but "
                        "a name in '%s' %s",
                        EXCERPT(typed), fault);
        *table = piece(job, "%s%s%s", *table, **table ? "." : "", sql_name(job, name));
        if (!*at) return ODDS_OK;
    }
}

/* The number of what the dialect sees of a name. Only Spark ignores case beyond ASCII. */
static int32_t add_name(Job *job, Dictionary *seen, const char *name) {
    size_t length = strlen(name), limit = sql_dialect(job)->name_bytes;
    if (limit && length > limit)
        for (length = limit; (name[length] & 0xC0) == 0x80;) length--;
    char *key = arena_span(&job->scratch, name, length);
    if (!key) return -1;
    for (char *at = key; *at && !limit; at++)
        if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
    return dictionary_add(seen, key, length);
}

static odds_status check_names(Job *job, const Formula *formula, ResultNames results,
                               Dictionary *seen) {
    const SqlDialect *dialect = sql_dialect(job);
    const Encoding *encoding = &formula->model->encoding;
    const char **names = NEW(&job->scratch, const char *, encoding->input_count + 2);
    if (!names || add_name(job, seen, results.probability) < 0 ||
        add_name(job, seen, results.prediction) < 0)
        return OUT_OF_MEMORY(job);
    for (int32_t i = 0; i < encoding->input_count; i++) {
        const char *name = encoding->inputs[i].name, *fault = name_fault(job, name);
        if (job->options->export.dialect == DIALECT_DUCKDB && text_alike(name, SQL_SCORE_COLUMN))
            fault = "is one that the query needs for itself";
        if (fault)
            return FAIL(job, ODDS_BAD_DATA, "the name of the column '%s' %s; " RENAME_IT,
                        EXCERPT(name), fault);
        int32_t known = seen->count, word = add_name(job, seen, name);
        if (word < 0) return OUT_OF_MEMORY(job);
        if (word < 2) return refuse_result_name(job, name);
        if (word < known)
            return FAIL(job, ODDS_BAD_DATA,
                        "%s cannot tell the column '%s' from '%s', since it %s; " RENAME_IT,
                        dialect->name, EXCERPT(name), EXCERPT(names[word]),
                        dialect->name_bytes ? "keeps only 63 bytes of a name" : "ignores case");
        names[word] = name;
    }
    return ODDS_OK;
}

odds_status sql_check_columns(Job *job, const Formula *formula, ResultNames results) {
    const SqlDialect *dialect = sql_dialect(job);
    int32_t used = 0;
    for (int32_t i = 0; i < formula->model->encoding.input_count; i++) used += formula->used[i];
    if (dialect->most_columns && used > dialect->most_columns)
        return FAIL(job, ODDS_BAD_DATA,
                    "the model reads %d columns, and %s has room for %d; fit with {penalty l1} to "
                    "need fewer, or use {dialect duckdb}",
                    used, dialect->name, dialect->most_columns);
    Dictionary seen = {.ignore_case = job->options->export.dialect == DIALECT_SPARK};
    odds_status status = check_names(job, formula, results, &seen);
    dictionary_free(&seen);
    return status;
}
