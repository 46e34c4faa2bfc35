/* The outermost operation is peeled off, again and again, until only the column is left. */
#include "model/formula_text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/number.h"

typedef struct {
    Span text;
    Transform peeled; /* outermost first */
    bool marked;      /* by brackets or a power, without which it would be a name */
} Formula;

static Span part(Span text, size_t start, size_t end) {
    return span_trim((Span){text.text + start, end - start});
}

static void peel(Formula *formula, OperationKind kind, double number, Span rest) {
    Transform *peeled = &formula->peeled;
    if (peeled->count < MOST_OPERATIONS)
        peeled->operations[peeled->count] = (Operation){kind, number};
    peeled->count++;
    formula->text = rest;
}

static bool read_number(Span text, double *number) {
    if (text.length > 2 && *text.text == '(' && text.text[text.length - 1] == ')')
        text = part(text, 1, text.length - 1);
    const char *end = text.text + text.length;
    return number_scan(text.text, end, number) == end && isfinite(*number);
}

/* Is it the sign of a number or of an exponent? */
static bool is_unary(Span text, size_t at) {
    Span before = part(text, 0, at);
    if (!strchr("+-", text.text[at])) return false;
    if (!before.length) return true;
    const char *last = before.text + before.length - 1;
    return (strchr("+-*/^", *last) && !(before.length > 1 && last[-1] == '\\')) ||
           (tolower((unsigned char)*last) == 'e' && before.length > 1 &&
            isdigit((unsigned char)last[-1]));
}

/* The last of some signs that is in no brackets and has no backslash; else the length. */
static size_t last_sign(Span text, const char *signs) {
    size_t found = text.length;
    int depth = 0;
    for (size_t at = 0; at < text.length; at++) {
        char c = text.text[at];
        if (!depth && strchr(signs, c) && !is_unary(text, at)) found = at;
        depth += (c == '(') - (c == ')');
        at += c == '\\';
    }
    return found;
}

static bool peel_sign(Formula *formula, const char *signs) {
    Span text = formula->text;
    size_t at = last_sign(text, signs);
    if (at == text.length) return false;
    Span left = part(text, 0, at), right = part(text, at + 1, text.length);
    char sign = text.text[at];
    double number = 0;
    if (left.length && read_number(right, &number) && (sign != '/' || number != 0)) {
        formula->marked |= sign == '^';
        peel(formula,
             sign == '*'   ? OPERATION_MULTIPLY
             : sign == '/' ? OPERATION_DIVIDE
             : sign == '^' ? OPERATION_POWER
                           : OPERATION_ADD,
             sign == '-' ? -number : number, left);
        return true;
    }
    if (sign == '^' || !right.length || !read_number(left, &number)) return false;
    peel(formula, sign == '*' || sign == '/' ? OPERATION_MULTIPLY : OPERATION_ADD, number, right);
    if (sign == '-' || sign == '/')
        peel(formula, sign == '-' ? OPERATION_MULTIPLY : OPERATION_POWER, -1, right);
    return true;
}

static bool peel_bound(Formula *formula, OperationKind kind, Span inside) {
    size_t comma = last_sign(inside, ",");
    if (comma == inside.length) return false;
    Span left = part(inside, 0, comma), right = part(inside, comma + 1, inside.length);
    double number = 0;
    if (read_number(right, &number)) peel(formula, kind, number, left);
    else if (read_number(left, &number)) peel(formula, kind, number, right);
    else return false;
    return true;
}

static bool peel_brackets(Formula *formula) {
    Span text = formula->text;
    size_t open = last_sign(text, "(");
    if (open + 2 >= text.length || text.text[text.length - 1] != ')') return false;
    Span name = part(text, 0, open), inside = part(text, open + 1, text.length - 1);
#define IS(word) text_spans_alike(name.text, name.length, word, sizeof(word) - 1)
    if (IS("max") || IS("pmax")) return peel_bound(formula, OPERATION_MAX, inside);
    if (IS("min") || IS("pmin")) return peel_bound(formula, OPERATION_MIN, inside);
    if (IS("log10") || IS("log2"))
        peel(formula, OPERATION_DIVIDE, IS("log2") ? M_LN2 : M_LN10, inside);
    if (IS("log") || IS("ln") || IS("log10") || IS("log2") || IS("log1p"))
        peel(formula, OPERATION_LOG, 0, inside);
    else if (IS("sqrt")) peel(formula, OPERATION_POWER, 0.5, inside);
    else if (name.length && !IS("I")) return false;
    if (IS("log1p")) peel(formula, OPERATION_ADD, 1, inside);
#undef IS
    formula->text = inside;
    return true;
}

Span formula_text_parse(Span text, Transform *transform) {
    Formula formula = {.text = text};
    while (formula.peeled.count <= MOST_OPERATIONS) {
        if (peel_sign(&formula, "+-") || peel_sign(&formula, "*/") || peel_sign(&formula, "^"))
            continue;
        if (!peel_brackets(&formula)) break;
        formula.marked = true;
    }
    *transform = (Transform){.count = formula.marked ? formula.peeled.count : 0};
    for (int k = 0; k < transform->count && transform->count <= MOST_OPERATIONS; k++)
        transform->operations[k] = formula.peeled.operations[transform->count - 1 - k];
    return transform->count ? formula.text : text;
}
