/* A table as a LaTeX document that compiles as it is, with the packages of the smallest install. */
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "paper/cells.h"

enum { LAST_CODE_POINT = 0x10FFFF, WIDEST_UPRIGHT = 7 };

/* The next character, or 0 at the end. A stray byte reads as a question mark. */
static int32_t next_character(const char **text) {
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t length =
        **text ? utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &character) : 0;
    *text += length < 0 ? 1 : length;
    return length < 0 ? '?' : character;
}

/* With no sink, it only marks the characters that the text has. */
typedef struct {
    Sink *sink;
    uint8_t *used;
} Latex;

static void put(const Latex *latex, const char *markup) {
    if (latex->sink) sink_text(latex->sink, markup);
}

/* Braces keep a sign from a ligature, and from being read as the argument of a line's end. */
static void put_text(const Latex *latex, const char *text) {
    static const char SIGNS[] = "\\~^<>|\"'`";
    static const char *const NAMES[] = {
        "\\textbackslash{}", "\\textasciitilde{}",  "\\textasciicircum{}",
        "\\textless{}",      "\\textgreater{}",     "\\textbar{}",
        "\\textquotedbl{}",  "\\textquotesingle{}", "\\textasciigrave{}"};
    for (const char *at = text, *start = at; *at; start = at) {
        int32_t character = next_character(&at);
        char plain[8] = {0};
        if (character < ' ' || (character >= 0x7F && character < 0xA0) ||
            (character == '?' && *start != '?')) {
            put(latex, " ");
        } else if (character >= 0x80) {
            latex->used[character / 8] |= (uint8_t)(1 << character % 8);
            put(latex, memcpy(plain, start, (size_t)(at - start)));
        } else if (strchr(SIGNS, character)) {
            put(latex, NAMES[strchr(SIGNS, character) - SIGNS]);
        } else if (character == '-' && (start == text || start[-1] == ' ' || start[-1] == '(') &&
                   *at >= '0' && *at <= '9') {
            put(latex, "$-$");
        } else {
            bool joins = (character == '-' || character == ',') && *at == character;
            (void)snprintf(plain, sizeof plain,
                           strchr("#$%&_{}", character)       ? "\\%c"
                           : joins || strchr("[*", character) ? "{%c}"
                                                              : "%c",
                           (char)character);
            put(latex, plain);
        }
    }
}

static void put_table(const Latex *latex, Tree table) {
    Tree headings = tree_in(table, "headings"), rows = tree_in(table, "rows"),
         notes = tree_in(table, "notes");
    put(latex, "\\small\n\\begin{longtable}{l");
    for (int64_t k = 1; k < headings.count; k++) put(latex, "r");
    put(latex, "}\n\\caption{");
    put_text(latex, text_in(table, "caption"));
    put(latex, "} \\\\\n\\hline\n");
    for (int64_t i = -1; i < rows.count; i++) {
        if (i >= 0 && text_in(tree_child(rows, i), "under")) put(latex, "\\quad ");
        for (int64_t k = 0; k < headings.count; k++) {
            put_text(latex,
                     i < 0 ? tree_child(headings, k).text : cell_text(tree_child(rows, i), k));
            put(latex, k + 1 < headings.count ? " & " : " \\\\\n");
        }
        if (i < 0) put(latex, "\\hline\n\\endhead\n");
    }
    put(latex, "\\hline\n\\end{longtable}\n{\\footnotesize\\noindent\n");
    for (int64_t k = 0; k < notes.count; k++) {
        put_text(latex, tree_child(notes, k).text);
        put(latex, "\n");
    }
    put(latex, "\\par}\n");
}

/* pdfLaTeX stops at a character that it lacks, so each gets a stand-in. XeLaTeX and LuaLaTeX need
 * none. */
static void declare_character(Sink *sink, int32_t character) {
    static const struct {
        int32_t character;
        const char *name;
    } SYMBOLS[] = {{0x2264, "le"},    {0x2265, "ge"},   {0x2260, "ne"},    {0x2248, "approx"},
                   {0x221E, "infty"}, {0x3B1, "alpha"}, {0x3B2, "beta"},   {0x3B3, "gamma"},
                   {0x3B4, "delta"},  {0x3BA, "kappa"}, {0x3BB, "lambda"}, {0x3BC, "mu"},
                   {0x3C3, "sigma"},  {0x394, "Delta"}};
    char stand_in[32], line[200], bytes[5] = {0};
    (void)snprintf(stand_in, sizeof stand_in, character == 0x2212 ? "$-$" : "{[U+%04X]}",
                   (unsigned)character);
    for (size_t k = 0; k < sizeof SYMBOLS / sizeof *SYMBOLS; k++)
        if (SYMBOLS[k].character == character)
            (void)snprintf(stand_in, sizeof stand_in, "$\\%s$", SYMBOLS[k].name);
    utf8proc_encode_char(character, (utf8proc_uint8_t *)bytes);
    (void)snprintf(
        line, sizeof line,
        "\\ifdefined\\DeclareUnicodeCharacter\\ifcsname "
        "u8:\\detokenize{%s}\\endcsname\\else\\DeclareUnicodeCharacter{%04X}{%s}\\fi\\fi\n",
        bytes, (unsigned)character, stand_in);
    sink_text(sink, line);
}

void latex_write(Arena *scratch, Tree table, Sink *sink) {
    Latex latex = {NULL, NEW(scratch, uint8_t, LAST_CODE_POINT / 8 + 1)};
    if (!latex.used) return;
    put_table(&latex, table);
    latex.sink = sink;
    put(&latex, "\\documentclass{article}\n\\usepackage[T1]{fontenc}\n\\usepackage{longtable}"
                "\n\\usepackage[margin=1.5cm");
    put(&latex, tree_in(table, "headings").count >= WIDEST_UPRIGHT ? ",landscape]{geometry}\n"
                                                                   : "]{geometry}\n");
    for (int32_t character = 0; character <= LAST_CODE_POINT; character++)
        if (latex.used[character / 8] >> character % 8 & 1) declare_character(sink, character);
    put(&latex, "\\begin{document}\n");
    put_table(&latex, table);
    put(&latex, "\\end{document}\n");
}
