/* Lines of CSV, gathered in memory. */
#ifndef ODDS_PREDICT_CSV_TEXT_H
#define ODDS_PREDICT_CSV_TEXT_H

#include "base/text.h"

/* Starts zeroed; the caller frees `bytes`. Running out of memory sets `failed`. */
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
} CsvText;

void csv_text_add(CsvText *text, Span bytes);

/* Each of these adds a cell and the comma after it. */
void csv_text_number(CsvText *text, double value);

/* Unless `raw`, text that a spreadsheet would run as a formula gets a leading '. */
void csv_text_cell(CsvText *text, Span cell, bool raw);

/* Turns the last comma into the end of the line. */
void csv_text_end_line(CsvText *text);

#endif
