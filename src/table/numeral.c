#include "table/numeral.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static const char *const MINUSES[] = {"-", "−", "–", "－"};
static const char *const CURRENCIES[] = {"$", "£", "€", "¥", "₹", "₽", "₩", "₺", "₪", "₫", "￥"};
static const char *const SPACES[] = {" ", "\u00a0", "\u202f", "\u2009"};
static const char *const WIDE_POINTS[] = {"．"};
static const char *const APOSTROPHES[] = {"'", "’"};

enum { MOST_DIGITS = 100, LARGEST_EXPONENT = 100000, DOLLAR_AND_POUND = 2 };

/* Takes a numeral apart, and spells it again the way that number_scan reads. */
typedef struct {
    const char *at, *end;
    char plain[MOST_DIGITS + 16];
    int length;
    bool negative, marked; /* `marked`: it has a point or a comma */
    Numeral numeral;
} Scan;

static bool accept_char(Scan *scan, char c) {
    bool found = scan->at < scan->end && *scan->at == c;
    scan->at += found;
    return found;
}

/* Passes one of `choices` and returns its number from 1; else 0. */
static int accept_any(Scan *scan, const char *const *choices, int count) {
    for (int i = 0; i < count && scan->at < scan->end; i++) {
        if (*scan->at != *choices[i]) continue;
        size_t length = strlen(choices[i]);
        if ((size_t)(scan->end - scan->at) < length || memcmp(scan->at, choices[i], length) != 0)
            continue;
        scan->at += length;
        return i + 1;
    }
    return 0;
}
#define ACCEPT(scan, choices) accept_any(scan, choices, COUNT(choices))

/* The value of the next digit, plain or full-width; else -1. */
static int accept_digit(Scan *scan) {
    const unsigned char *at = (const unsigned char *)scan->at;
    ptrdiff_t left = scan->end - scan->at;
    if (left >= 1 && at[0] >= '0' && at[0] <= '9') return *scan->at++ - '0';
    if (left < 3 || at[0] != 0xef || at[1] != 0xbc || at[2] < 0x90 || at[2] > 0x99) return -1;
    scan->at += 3;
    return at[2] - 0x90;
}

static int copy_digits(Scan *scan) {
    int count = 0;
    for (int digit; scan->length < MOST_DIGITS && (digit = accept_digit(scan)) >= 0; count++)
        scan->plain[scan->length++] = (char)('0' + digit);
    return count;
}

static void accept_minus(Scan *scan) {
    if (!scan->negative) scan->negative = ACCEPT(scan, MINUSES);
}

static void accept_currency(Scan *scan) {
    int sign = scan->numeral.currency ? 0 : ACCEPT(scan, CURRENCIES);
    if (sign) scan->numeral.currency = 1U << sign;
}

/* The groups after the first: of three digits, or of two before the last as in 12,34,567. */
static bool copy_groups(Scan *scan, char other_mark) {
    int last = 3;
    for (;;) {
        const char *before = scan->at;
        bool mark = accept_char(scan, other_mark);
        if (!mark && !ACCEPT(scan, SPACES) && !ACCEPT(scan, APOSTROPHES)) break;
        int digits = copy_digits(scan);
        if (!digits) {
            scan->at = before;
            break;
        }
        if (digits != 3 && !(digits == 2 && *before == ',')) return false;
        scan->marked |= mark;
        last = digits;
    }
    return last == 3;
}

static bool read_exponent(Scan *scan, int *exponent) {
    if (!accept_char(scan, 'e') && !accept_char(scan, 'E')) return true;
    bool negative = !accept_char(scan, '+') && ACCEPT(scan, MINUSES), found = false;
    for (int digit; (digit = accept_digit(scan)) >= 0; found = true)
        if (*exponent < LARGEST_EXPONENT) *exponent = 10 * *exponent + digit;
    if (negative) *exponent = -*exponent;
    return found;
}

static bool read_with_mark(Span text, char mark, Scan *scan) {
    scan->at = text.text;
    scan->end = text.text + text.length;
    scan->length = 0;
    scan->marked = false;
    scan->numeral = (Numeral){0};

    bool bracketed = scan->negative = accept_char(scan, '(');
    if (!accept_char(scan, '+')) accept_minus(scan);
    accept_currency(scan);
    if (scan->numeral.currency) ACCEPT(scan, SPACES);
    if (scan->numeral.currency && !scan->negative)
        bracketed = scan->negative = accept_char(scan, '(');
    accept_minus(scan);

    int whole = copy_digits(scan), fraction = 0, exponent = 0;
    bool dash = scan->numeral.currency && scan->negative && scan->at == scan->end;
    if (dash && !whole) return !bracketed; /* $ - is an accountant's zero */
    bool may_group = whole >= 1 && whole <= 3 && scan->plain[0] != '0';
    if (may_group && !copy_groups(scan, mark == '.' ? ',' : '.')) return false;
    if (accept_char(scan, mark) || (mark == '.' && ACCEPT(scan, WIDE_POINTS))) {
        scan->marked = true;
        fraction = copy_digits(scan);
        if (!fraction && mark == ',') return false;
    }
    if (!scan->length || !read_exponent(scan, &exponent)) return false;

    ACCEPT(scan, SPACES);
    accept_currency(scan);
    scan->numeral.percent = !scan->numeral.currency && accept_char(scan, '%');
    accept_minus(scan);
    if ((bracketed && !accept_char(scan, ')')) || scan->at != scan->end) return false;

    /* A shift of the exponent is exact, where dividing by 100 would round twice. */
    exponent -= fraction + (scan->numeral.percent ? 2 : 0);
    char *end = scan->plain + scan->length;
    if (exponent) end += snprintf(end, sizeof scan->plain - MOST_DIGITS, "e%d", exponent);
    number_scan(scan->plain, end, &scan->numeral.value);
    if (scan->negative) scan->numeral.value = -scan->numeral.value;
    if (isinf(scan->numeral.value)) scan->numeral.kind = NUMERAL_INFINITE;
    return true;
}

/* Whether a plain number's point could also stand between thousands, as in 12.345. */
static bool could_be_grouped(Span text) {
    size_t sign = text.text[0] == '-' || text.text[0] == '+';
    return text.length >= sign + 5 && text.length <= sign + 7 &&
           text.text[text.length - 4] == '.' && text.text[sign] != '0';
}

/* Those who write $1,234 or £1,234 mean thousands. */
static bool is_price(Span text) {
    Scan scan = {.at = text.text, .end = text.text + text.length};
    if (!accept_char(&scan, '(')) accept_minus(&scan);
    return accept_any(&scan, CURRENCIES, DOLLAR_AND_POUND) && memchr(text.text, ',', text.length);
}

Numeral numeral_read(Span text, Decimal decimal) {
    Numeral word = {.kind = NUMERAL_WORD, .value = NAN}, plain = {0};
    if (!text.length) return word;
    char first = (char)(text.text[0] | ' ');
    if (first >= 'a' && first <= 'z' && first != 'i') return word;

    const char *end = text.text + text.length;
    if (number_scan(text.text, end, &plain.value) == end) {
        if (isnan(plain.value)) return word;
        if (isinf(plain.value)) plain.kind = NUMERAL_INFINITE;
        if (decimal == DECIMAL_POINT || !memchr(text.text, '.', text.length)) return plain;
        plain.mark = DECIMAL_POINT;
        if (decimal == DECIMAL_AUTO && !could_be_grouped(text)) return plain;
    }

    Scan point, comma;
    if (decimal == DECIMAL_COMMA && read_with_mark(text, ',', &comma)) return comma.numeral;
    bool with_point = read_with_mark(text, '.', &point);
    if (with_point && (decimal == DECIMAL_POINT || !point.marked)) return point.numeral;
    bool with_comma = decimal != DECIMAL_COMMA && read_with_mark(text, ',', &comma);
    if (!with_point && !with_comma) return word;

    Numeral numeral = with_point ? point.numeral : comma.numeral;
    if (decimal != DECIMAL_AUTO) numeral.kind = NUMERAL_OTHER_MARK;
    else if (with_point && with_comma && !is_price(text)) numeral.kind = NUMERAL_AMBIGUOUS;
    else numeral.mark = with_point ? DECIMAL_POINT : DECIMAL_COMMA;
    return numeral;
}

odds_status numeral_refuse(Job *job, const char *place, Span text, NumeralKind kind,
                           bool may_be_text) {
    if (!span_is_utf8(text))
        return FAIL(job, ODDS_BAD_DATA, "%s: '%s' is not UTF-8 text; " GIVE_ENCODING, place,
                    excerpt(text).text);
    static const char *const CAUSES[] = {
        [NUMERAL_WORD] =
            "is not a number; correct it, or list it in {na} if it marks a missing value",
        [NUMERAL_INFINITE] =
            "is infinite; correct it, or list it in {na} if it marks a missing value",
        [NUMERAL_AMBIGUOUS] = "may have a decimal mark or a thousands separator; give the file's "
                              "decimal mark with {decimal} . or {decimal} ,",
        [NUMERAL_OTHER_MARK] = "does not have the decimal mark that the file is read with; use one "
                               "mark throughout, and give it with {decimal}"};
    return FAIL(
        job, ODDS_BAD_DATA, "%s: '%s' %s%s", place, excerpt(text).text, ADVICE(CAUSES[kind]),
        ADVICE(may_be_text ? " ({categorical} reads the column as text, {ignore} leaves it out)"
                           : ""));
}
