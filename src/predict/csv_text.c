#include "predict/csv_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "table/numeral.h"

/* Where `count` more bytes can go, or NULL. */
static char *room_for(CsvText *text, size_t count) {
    if (text->length + count >= text->capacity) {
        size_t capacity = 2 * (text->length + count) + 1;
        char *bytes = realloc(text->bytes, capacity);
        text->failed |= !bytes;
        if (!bytes) return NULL;
        text->bytes = bytes;
        text->capacity = capacity;
    }
    return text->bytes + text->length;
}

void csv_text_add(CsvText *text, Span bytes) {
    char *at = room_for(text, bytes.length);
    if (!at || !bytes.length) return;
    memcpy(at, bytes.text, bytes.length);
    text->length += bytes.length;
}

void csv_text_number(CsvText *text, double value) {
    NumberText number;
    size_t length = number_write(value, &number);
    number.text[length] = ',';
    csv_text_add(text, (Span){number.text, length + 1});
}

/* Some spreadsheets skip blanks before they look. */
static bool is_formula(Span cell) {
    Span trimmed = span_trim(cell);
    if (!trimmed.length) return false;
    char first = trimmed.text[0];
    bool risky = first == '=' || first == '@' || first == '+' || first == '-' ||
                 cell.text[0] == '\t' || cell.text[0] == '\r';
    if (!risky) return false;
    NumeralKind kind = numeral_read(trimmed, DECIMAL_AUTO).kind;
    return kind == NUMERAL_WORD || kind == NUMERAL_INFINITE;
}

/* A semicolon or a tab is quoted too: where a spreadsheet splits at it, a formula could follow. */
static bool needs_quotes(Span cell) {
    for (size_t i = 0; i < cell.length; i++) {
        char c = cell.text[i];
        if (c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t') return true;
    }
    return false;
}

void csv_text_cell(CsvText *text, Span cell, bool raw) {
    char *at = room_for(text, 2 * cell.length + 4);
    if (!at) return;
    bool quoted = needs_quotes(cell);
    if (quoted) *at++ = '"';
    if (!raw && cell.length && is_formula(cell)) *at++ = '\'';
    for (size_t i = 0; i < cell.length; i++) {
        if (cell.text[i] == '"') *at++ = '"';
        *at++ = cell.text[i];
    }
    if (quoted) *at++ = '"';
    *at++ = ',';
    text->length = (size_t)(at - text->bytes);
}

void csv_text_end_line(CsvText *text) {
    if (!text->failed && text->length) text->bytes[text->length - 1] = '\n';
}
