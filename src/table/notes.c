#include "table/notes.h"

#include <string.h>

#include "table/numeral.h"

static const char *const TOTAL_LABELS[] = {"total",   "totals", "grand total", "sum",
                                           "overall", "summe",  "gesamt",      "totale"};

bool is_total_label(Span text) {
    text.length -= text.length && text.text[text.length - 1] == ':';
    for (size_t i = 0; i < sizeof TOTAL_LABELS / sizeof *TOTAL_LABELS; i++)
        if (strlen(TOTAL_LABELS[i]) == text.length &&
            text_spans_alike(text.text, text.length, TOTAL_LABELS[i], text.length))
            return true;
    return false;
}

bool is_fence(Span line) {
    line = span_trim(line);
    if (!span_starts_with(line, "```") && !span_starts_with(line, "~~~")) return false;
    size_t at = 0;
    while (at < line.length && line.text[at] == line.text[0]) at++;
    while (at < line.length && (line.text[at] | 0x20) >= 'a' && (line.text[at] | 0x20) <= 'z') at++;
    return at == line.length;
}

/* A row that was cut short has a number in it, or most of its cells. A spreadsheet pads a note to
 * the table's width, where only a sentence tells it from a row of missing values. */
static bool is_note(Span line, Syntax syntax, int32_t width) {
    if (is_fence(line)) return true;
    CellScanner cells = cells_in(line, syntax);
    Span first = {"", 0};
    int32_t count = 0, filled = 0, numbers = 0;
    for (Cell cell; cells_next(&cells, &cell); count++) {
        Span text = span_trim(cell.text);
        if (text.length && !filled++) first = text;
        numbers += text.length && is_numeral(text);
    }
    if (!filled) return true;
    if (is_total_label(first)) return true;
    if (is_numeral(first)) return false;
    if (syntax.delimiter == ANY_BLANKS) return count != width && 2 * numbers < count;
    bool sentence = memchr(first.text, ' ', first.length) || first.text[first.length - 1] == ':';
    if (count >= width) return filled == 1 ? sentence : count > width && sentence && !numbers;
    return filled == 1 || (sentence && 2 * numbers <= filled);
}

bool are_notes(Span text, Syntax syntax, int32_t width) {
    RowScanner rows = rows_in(text, 1, syntax, true);
    for (Row row; rows_next(&rows, &row);)
        if (!is_note(row.text, syntax, width)) return false;
    return !rows.open_quote_line;
}
