#include "export/sql_dialect.h"

#include <string.h>

#include "base/number.h"

/* SQLite's 2,000 columns include the two results. */
const SqlDialect SQL_DIALECTS[] = {
    [DIALECT_SQLITE] = {"SQLite", "CAST(", " AS TEXT)", "9e999", NULL, "min", "max", '"', 1998,
                        2000, 0},
    [DIALECT_POSTGRES] = {"PostgreSQL", "CAST(", " AS text) COLLATE \"default\"",
                          "'Infinity'::float8", "'NaN'::float8", "least", "greatest", '"', 1600,
                          1664, 63},
    [DIALECT_DUCKDB] = {"DuckDB", "decode(encode(CAST(", " AS VARCHAR)))", "'Infinity'::DOUBLE",
                        "'NaN'::DOUBLE", "least", "greatest", '"', 0, 0, 0},
    [DIALECT_SPARK] = {"Spark", "string(binary(string(", ")))", "double('Infinity')",
                       "double('NaN')", "least", "greatest", '`', 0, 0, 0},
};

/* `text` between quotes, with `escape` before each byte of `special`; 0 writes that byte twice. */
static const char *quoted(Query *query, const char *text, char quote, const char *special,
                          char escape) {
    char *result = piece_room(query->job, text, 2), *at = result;
    if (!result) return "";
    *at++ = quote;
    for (; *text; text++) {
        if (strchr(special, *text)) *at++ = (char)(escape ? escape : *text);
        *at++ = *text;
    }
    *at = quote;
    return result;
}

const char *sql_name(Query *query, const char *name) {
    return quoted(query, name, query->dialect->quote, (char[]){query->dialect->quote, 0}, 0);
}

const char *sql_text(Query *query, const char *text) {
    /* Spark replaces ${name} before it parses, so a brace is escaped too. */
    if (query->choice == DIALECT_SPARK) return quoted(query, text, '\'', "'\\{", '\\');
    /* In E'...' a backslash means the same, whatever standard_conforming_strings is. */
    if (query->choice == DIALECT_POSTGRES && strchr(text, '\\'))
        return piece(query->job, "E%s", quoted(query, text, '\'', "'\\", 0));
    return quoted(query, text, '\'', "'", 0);
}

/* All 17 digits, since SQLite misreads some shortest forms by a bit. Without its ending a number
 * would be an integer or a decimal. */
const char *sql_number(Query *query, double value) {
    NumberText number = number_in_full(value);
    const char *ending = strchr(number.text, 'e') ? "" : "e0";
    if (query->choice == DIALECT_POSTGRES) ending = "::float8";
    if (query->choice == DIALECT_SPARK) ending = "D";
    return piece(query->job, "%s%s", number.text, ending);
}

/* Why the dialect cannot spell a name, or NULL. */
static const char *name_fault(const Query *query, const char *name) {
    if (!*name) return "is empty";
    if (query->choice == DIALECT_SPARK && strstr(name, "${"))
        return "holds ${, which Spark replaces even within quotes";
    return NULL;
}

odds_status sql_table(Query *query, const char *typed, const char **table) {
    Job *job = query->job;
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
        const char *fault = name_fault(query, name);
        if (fault)
            return FAIL(job, ODDS_BAD_USAGE,
                        "{table} takes NAME or SCHEMA.NAME, with \\. for a dot within a name, but "
                        "a name in '%s' %s",
                        EXCERPT(typed), fault);
        *table = piece(job, "%s%s%s", *table, **table ? "." : "", sql_name(query, name));
        if (!*at) return ODDS_OK;
    }
}

/* The length of a name once it is cut, between characters, to leave `spare` bytes. */
static size_t kept_bytes(const Query *query, const char *name, size_t spare) {
    size_t length = strlen(name), limit = query->dialect->name_bytes;
    if (limit && length + spare > limit)
        for (length = limit - spare; (name[length] & 0xC0) == 0x80;) length--;
    return length;
}

/* The number of what the dialect sees of a name. Only Spark ignores case beyond ASCII. */
static int32_t add_name(Query *query, Dictionary *seen, const char *name) {
    size_t length = kept_bytes(query, name, 0), limit = query->dialect->name_bytes;
    char *key = arena_span(&query->job->scratch, name, length);
    if (!key) return -1;
    for (char *at = key; *at && !limit; at++)
        if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
    return dictionary_add(seen, key, length);
}

odds_status sql_fit_results(Query *query, ResultNames results) {
    Job *job = query->job;
    int32_t *words = NEW(&job->scratch, int32_t, results.count);
    int32_t *uses = NEW(&job->scratch, int32_t, results.count);
    CHECK_MEMORY(job, &job->scratch);
    Dictionary seen = {.ignore_case = query->choice == DIALECT_SPARK};
    bool failed = false;
    for (int32_t k = 0; k < results.count && !failed; k++) {
        words[k] = add_name(query, &seen, results.items[k]);
        failed = words[k] < 0;
        if (!failed) uses[words[k]]++;
    }
    dictionary_free(&seen);
    if (failed) return OUT_OF_MEMORY(job);
    for (int32_t k = 0; k < results.count; k++) {
        const char *name = results.items[k];
        if (uses[words[k]] == 1 && !name[kept_bytes(query, name, 0)]) continue;
        const char *ending = piece(job, "_%d", k + 1);
        results.items[k] =
            piece(job, "%.*s%s", (int)kept_bytes(query, name, strlen(ending)), name, ending);
    }
    CHECK_MEMORY(job, &job->scratch);
    return ODDS_OK;
}

static odds_status check_results(Query *query, ResultNames results, Dictionary *seen) {
    for (int32_t k = 0; k < results.count; k++) {
        const char *name = results.items[k], *fault = name_fault(query, name);
        int32_t word = add_name(query, seen, name);
        if (word < 0) return OUT_OF_MEMORY(query->job);
        if (word < k) fault = "is that of another class too";
        if (fault)
            return FAIL(query->job, ODDS_BAD_DATA,
                        "in %s, the name of the result '%s' %s; rename the class in the model file",
                        query->dialect->name, EXCERPT(name), fault);
    }
    return ODDS_OK;
}

static odds_status check_names(Query *query, ResultNames results, Dictionary *seen) {
    Job *job = query->job;
    const SqlDialect *dialect = query->dialect;
    const Encoding *encoding = &query->formula->model->encoding;
    const char **names = NEW(&job->scratch, const char *, encoding->input_count + results.count);
    CHECK_MEMORY(job, &job->scratch);
    TRY(check_results(query, results, seen));
    for (int32_t i = 0; i < encoding->input_count; i++) {
        const char *name = encoding->inputs[i].name, *fault = name_fault(query, name);
        if (query->choice == DIALECT_DUCKDB && text_alike(name, SQL_SCORE_COLUMN))
            fault = "is one that the query needs for itself";
        if (fault)
            return FAIL(job, ODDS_BAD_DATA, "the name of the column '%s' %s; " RENAME_IT,
                        EXCERPT(name), fault);
        int32_t known = seen->count, word = add_name(query, seen, name);
        if (word < 0) return OUT_OF_MEMORY(job);
        if (word < results.count) return refuse_result_name(job, name);
        if (word < known)
            return FAIL(job, ODDS_BAD_DATA,
                        "%s cannot tell the column '%s' from '%s', since it %s; " RENAME_IT,
                        dialect->name, EXCERPT(name), EXCERPT(names[word]),
                        dialect->name_bytes ? "keeps only 63 bytes of a name" : "ignores case");
        names[word] = name;
    }
    return ODDS_OK;
}

odds_status sql_check_columns(Query *query, ResultNames results) {
    const SqlDialect *dialect = query->dialect;
    int32_t used = 0;
    for (int32_t i = 0; i < query->formula->model->encoding.input_count; i++)
        used += query->formula->used[i];
    if (dialect->most_columns && used > dialect->most_columns)
        return FAIL(query->job, ODDS_BAD_DATA,
                    "the model reads %d columns, and %s has room for %d; fit with {penalty l1} to "
                    "need fewer, or use {dialect duckdb}",
                    used, dialect->name, dialect->most_columns);
    if (dialect->most_selected && (used ? used : 1) + results.count > dialect->most_selected)
        return FAIL(
            query->job, ODDS_BAD_DATA,
            "the model reads %d columns and has %d results, and a query in %s has room for %d "
            "in all; use {dialect duckdb}",
            used, (int)results.count, dialect->name, dialect->most_selected);
    Dictionary seen = {.ignore_case = query->choice == DIALECT_SPARK};
    odds_status status = check_names(query, results, &seen);
    dictionary_free(&seen);
    return status;
}
