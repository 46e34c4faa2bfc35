#include <math.h>

#include "table/csv.h"

enum { LEAST_SUMMED_ROWS = 3, FEW_LEVELS = 5 };
static const double SUM_TOLERANCE = 0.005; /* a spreadsheet rounds what it shows */

/* Whether most of the last row's numbers are the sums of those above them. */
static bool ends_with_sums(Job *job, const Table *table) {
    int64_t last = table->rows - 1, sums = 0, others = 0;
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        if (column->kind != COLUMN_NUMBERS || isnan(column_number(column, last))) continue;
        spool_shed(job);
        double sum = 0, size = 0;
        for (int64_t row = 0; row < last; row++) {
            double value = column_number(column, row);
            if (!isnan(value)) sum += value, size += fabs(value);
        }
        if (fabs(sum - column_number(column, last)) > SUM_TOLERANCE * size) others++;
        else sums += size > 0;
    }
    return last >= LEAST_SUMMED_ROWS && sums && sums >= others;
}

/* Leaves out a last row of totals. Where its label is a level like any other, the row is data. */
static odds_status find_totals(Job *job, Csv *csv, bool *again) {
    const Table *table = &csv->table;
    int64_t labelled = 0, last = 0;
    for (int i = 0; i < csv->worker_count; i++) {
        labelled += csv->workers[i].totals;
        if (csv->workers[i].last_total > last) last = csv->workers[i].last_total;
    }
    if (labelled != 1 || csv->stream->left_out_line) return ODDS_OK;
    Table above = *table;
    above.rows = last + 1;
    if (!ends_with_sums(job, &above)) return ODDS_OK;
    *again = true;
    csv->stream->left_out_line = table_line(table, last);
    return job_notice(job, "totals", NULL, "%s holds the totals of the rows above and is left out",
                      table_place(table, last, -1).text);
}

/* The fault that is nearest the top of the file. */
typedef struct {
    OddCell cell;
    int32_t column;
} FirstFault;

static void offer(FirstFault *first, int32_t column, OddCell cell) {
    if (cell.text && (!first->cell.text || cell.row < first->cell.row))
        *first = (FirstFault){cell, column};
}

/* Among numbers other than 0 and 1, true or false is more likely a slip. */
static void check_numbers(const Csv *csv, int32_t index, FirstFault *first) {
    Tally tally = csv_tally(csv, index);
    offer(first, index, tally.first_odd);
    for (int64_t row = 0; tally.first_truth.text && row < csv->table.rows; row++) {
        double value = column_number(&csv->table.columns[index], row);
        if (!isnan(value) && !is_zero_or_one(value)) offer(first, index, tally.first_truth);
    }
}

static odds_status refuse_not_utf8(Job *job, const Table *table, int64_t row, int32_t column) {
    return FAIL(job, ODDS_BAD_DATA, "%s: the cell is not UTF-8 text; " GIVE_ENCODING,
                table_place(table, row, column).text);
}

static odds_status check_encoding(Job *job, const Table *table) {
    int64_t end = table->rows;
    int32_t faulty = -1;
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        for (int64_t row = 0; column->kind == COLUMN_TEXT && row < end; row++)
            if (column->codes[row] == CODE_NOT_UTF8) end = row, faulty = j;
        for (int64_t row = 0; column->typed && row < end; row++)
            if (!span_is_utf8(column->typed[row])) end = row, faulty = j;
        spool_shed(job);
    }
    return faulty < 0 ? ODDS_OK : refuse_not_utf8(job, table, end, faulty);
}

/* A column whose first rows were mostly words may still be mostly numbers. Many different numbers
 * beside a few words, such as "." or "#DIV/0!", are seldom meant as levels. */
static odds_status check_text(Job *job, const Table *table, int32_t index, FirstFault *first) {
    const Column *column = &table->columns[index];
    Arena mark = job->scratch;
    bool *numeral = NEW(&job->scratch, bool, column->level_count);
    CHECK_MEMORY(job, &job->scratch);
    int32_t numerals = 0;
    for (int32_t k = 0; k < column->level_count; k++)
        numerals += numeral[k] = is_numeral(span_of(column->levels[k]));
    int64_t words = 0;
    OddCell odd = {0};
    for (int64_t row = table->rows - 1; numerals && row >= 0; row--) {
        int32_t code = column->codes[row];
        if (code < 0 || numeral[code]) continue;
        words++;
        odd = (OddCell){row, column->levels[code], NUMERAL_WORD};
    }
    spool_shed(job);
    if (mostly_numbers(table->rows - column->missing - words, words)) offer(first, index, odd);
    arena_release(&job->scratch, mark);
    if (!odd.text || numerals <= FEW_LEVELS || column->level_count - numerals > FEW_LEVELS)
        return ODDS_OK;
    return job_notice(job, "numbers-as-text", column->name,
                      "%s is read as text because of cells like '%s' on line %lld; if they mark "
                      "missing values, list them in {na}",
                      column->name, EXCERPT(odd.text), (long long)table_line(table, odd.row));
}

static odds_status check_units(Job *job, const Csv *csv, int32_t index) {
    const Table *table = &csv->table;
    const char *name = table->columns[index].name;
    Tally tally = csv_tally(csv, index);
    const char *mixed = NULL;
    if (tally.currencies & (tally.currencies - 1)) mixed = "several currencies";
    if (tally.percents && tally.percents < table->rows - tally.missing)
        mixed = "numbers with and without a percent sign";
    if (mixed)
        return FAIL(job, ODDS_BAD_DATA,
                    "%s, column %s: it mixes %s; give it one unit, or leave it out with {ignore}",
                    table->layout.file, EXCERPT(name), mixed);
    if (!tally.percents) return ODDS_OK;
    return job_notice(job, "percent", name, "%s holds percentages, so 12%% is read as 0.12", name);
}

static bool turn_wordy_columns_to_text(Csv *csv) {
    bool turned = false;
    for (int32_t j = 0; j < csv->table.column_count; j++) {
        Column *column = &csv->table.columns[j];
        if (column->kind != COLUMN_NUMBERS || column->want != WANT_EITHER) continue;
        Tally tally = csv_tally(csv, j);
        if (mostly_numbers(csv->table.rows - tally.missing - tally.words, tally.words)) continue;
        column->kind = COLUMN_TEXT;
        turned = true;
    }
    return turned;
}

odds_status csv_settle(Job *job, Csv *csv, bool whole, bool *again) {
    const Table *table = &csv->table;
    if (whole) TRY(find_totals(job, csv, again));
    if (whole && !*again) *again = turn_wordy_columns_to_text(csv);
    if (*again) return ODDS_OK;
    TRY(csv_merge_spellings(job, csv));
    TRY(check_encoding(job, table));

    FirstFault first = {0};
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        if (column->kind == COLUMN_NUMBERS) check_numbers(csv, j, &first);
        else if (column->want == WANT_EITHER) TRY(check_text(job, table, j, &first));
    }
    if (first.cell.text)
        return numeral_refuse(job, table_place(table, first.cell.row, first.column).text,
                              span_of(first.cell.text), first.cell.kind,
                              table->columns[first.column].want == WANT_EITHER);
    for (int32_t j = 0; j < table->column_count; j++)
        if (table->columns[j].kind == COLUMN_NUMBERS) TRY(check_units(job, csv, j));
    return ODDS_OK;
}
