/* A table as HTML, Markdown or CSV. Whatever a user's text holds, it stays text. */
#include <stdlib.h>
#include <string.h>

#include "paper/cells.h"
#include "predict/csv_text.h"

typedef void (*Writer)(Arena *scratch, Tree table, Sink *sink);

/* With control characters spelt out. */
static const char *printable(Arena *scratch, const char *text) {
    size_t length = strlen(text), room = 4 * length + 8;
    char *out = NEW(scratch, char, (int64_t)room);
    if (out) text_printable(text, length, out, room);
    return out ? out : "";
}

/* Word keeps the styles that stand on the cells themselves. */
static void html_cell(Arena *scratch, Sink *sink, const char *tag, const char *style,
                      const char *text) {
    const char *parts[] = {"<", tag, " style=\"padding:2pt 8pt;", style, "\">"};
    for (int k = 0; k < 5; k++) sink_text(sink, parts[k]);
    text = printable(scratch, text);
    sink_html(sink, text, strlen(text));
    sink_text(sink, *tag == 'c'     ? "</caption>\n"
                    : *tag == 'p'   ? "</p>\n"
                    : tag[1] == 'h' ? "</th>"
                                    : "</td>");
}

#define RULE "border-bottom:1pt solid #000;"

static void write_html(Arena *scratch, Tree table, Sink *sink) {
    Tree headings = tree_in(table, "headings"), rows = tree_in(table, "rows"),
         notes = tree_in(table, "notes");
    sink_text(
        sink,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta "
        "charset=\"utf-8\">\n<title>Table</title>\n</head>\n"
        "<body style=\"font:11pt 'Times New Roman',serif;color:#000;background:#fff\">\n<table "
        "style=\"border-collapse:collapse\">\n");
    html_cell(scratch, sink, "caption", "text-align:left;font-weight:bold",
              text_in(table, "caption"));
    sink_text(sink, "<thead><tr>");
    for (int64_t k = 0; k < headings.count; k++)
        html_cell(scratch, sink, "th scope=\"col\"",
                  k ? "border-top:1pt solid #000;" RULE "text-align:right"
                    : "border-top:1pt solid #000;" RULE "text-align:left",
                  tree_child(headings, k).text);
    sink_text(sink, "</tr></thead>\n<tbody>\n");
    for (int64_t i = 0; i < rows.count; i++) {
        Tree row = tree_child(rows, i);
        sink_text(sink, "<tr>");
        for (int64_t k = 0; k < headings.count; k++) {
            const char *style = k                       ? RULE "text-align:right;white-space:nowrap"
                                : text_in(row, "under") ? RULE "padding-left:22pt"
                                                        : RULE "text-align:left";
            html_cell(scratch, sink, "td", style + (i + 1 < rows.count ? strlen(RULE) : 0),
                      cell_text(row, k));
        }
        sink_text(sink, "</tr>\n");
    }
    sink_text(sink, "</tbody>\n</table>\n");
    for (int64_t k = 0; k < notes.count; k++)
        html_cell(scratch, sink, "p", "margin:0;font-size:9pt", tree_child(notes, k).text);
    sink_text(sink, "</body>\n</html>\n");
}

/* Those signs that can begin markup or a link get a backslash, or an entity where dialects differ.
 */
static void markdown_text(Arena *scratch, Sink *sink, const char *text) {
    const char *start = printable(scratch, text);
    for (const char *at = start; *at; at++) {
        bool links = (*at == ':' && at[1] == '/') ||
                     (*at == '.' && at - start >= 3 && text_spans_alike(at - 3, 3, "www", 3));
        if (strchr("&<>", *at)) sink_html(sink, (const char[]){*at, 0}, 1);
        else if (links || strchr("\\`*_[]|~$#@^{}!", *at))
            sink_write(sink, (const char[]){'\\', *at}, 2);
        else sink_write(sink, at, 1);
    }
}

static void write_markdown(Arena *scratch, Tree table, Sink *sink) {
    Tree headings = tree_in(table, "headings"), rows = tree_in(table, "rows"),
         notes = tree_in(table, "notes");
    sink_text(sink, "**");
    markdown_text(scratch, sink, text_in(table, "caption"));
    sink_text(sink, "**\n\n");
    for (int64_t i = -2; i < rows.count; i++) {
        for (int64_t k = 0; k < headings.count; k++) {
            sink_text(sink,
                      i >= 0 && !k && text_in(tree_child(rows, i), "under") ? "| &emsp;" : "| ");
            if (i == -1) sink_text(sink, k ? "--:" : ":--");
            else
                markdown_text(scratch, sink,
                              i < 0 ? tree_child(headings, k).text
                                    : cell_text(tree_child(rows, i), k));
            sink_text(sink, " ");
        }
        sink_text(sink, "|\n");
    }
    for (int64_t k = 0; k < notes.count; k++) {
        sink_text(sink, k ? " " : "\n");
        markdown_text(scratch, sink, tree_child(notes, k).text);
    }
    sink_text(sink, "\n");
}

/* A level follows its column's name, so that a spreadsheet takes no 1-2 or 3/4 for a date. */
static void write_csv(Arena *scratch, Tree table, Sink *sink) {
    Tree headings = tree_in(table, "headings"), rows = tree_in(table, "rows");
    CsvText text = {0};
    for (int64_t i = -1; i < rows.count; i++) {
        const char *under = i < 0 ? NULL : text_in(tree_child(rows, i), "under");
        for (int64_t k = 0; k < headings.count; k++) {
            const char *cell =
                i < 0 ? tree_child(headings, k).text : cell_text(tree_child(rows, i), k);
            if (under && !k) cell = arena_format(scratch, "%s: %s", under, cell);
            csv_text_cell(&text, span_of(cell ? cell : ""), false);
        }
        csv_text_end_line(&text);
    }
    scratch->failed |= text.failed;
    if (!text.failed) sink_write(sink, text.bytes, text.length);
    free(text.bytes);
}

static Writer writer_of(const char *format) {
    static const struct {
        const char *name;
        Writer writer;
    } WRITERS[] = {{"html", write_html},
                   {"htm", write_html},
                   {"md", write_markdown},
                   {"tex", latex_write},
                   {"csv", write_csv}};
    const char *dot = strrchr(format, '.'), *ending = dot ? dot + 1 : format;
    for (size_t k = 0; k < sizeof WRITERS / sizeof *WRITERS && span_is_utf8(span_of(ending)); k++)
        if (text_alike(ending, WRITERS[k].name)) return WRITERS[k].writer;
    return NULL;
}

odds_status paper_check_format(Job *job, const char *format) {
    if (writer_of(format)) return ODDS_OK;
    return FAIL(job, ODDS_BAD_USAGE,
                "a table is saved as .html, .md, .tex or .csv, and '%s' ends in none of them",
                EXCERPT(format));
}

odds_status paper_write(Job *job, Tree table, const char *format, const odds_output *output) {
    TRY(paper_check_format(job, format));
    if (!table.type)
        return FAIL(job, ODDS_BAD_USAGE,
                    "this result holds no table; describe and effects make one, and so does a fit "
                    "of up to 1,000 coefficients with the option \"tabulate\"");
    Sink sink;
    TRY(sink_open(job, output, &sink));
    writer_of(format)(&job->scratch, table, &sink);
    return sink_close(job, &sink, job->scratch.failed ? OUT_OF_MEMORY(job) : ODDS_OK);
}
