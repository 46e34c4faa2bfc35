#include "paper.h"

#include "console.h"
#include "drafts.h"
#include "grid.h"
#include "show.h"

enum { LABEL_WIDTH = 48 };

odds_status ask_for_table(Run *run) {
    const char *path = given(run, "save-table");
    if (!path) return ODDS_OK;
    TRY(odds_result_write_table(NULL, path, NULL, &run->error));
    return odds_options_set(run->options, "tabulate", NULL, &run->error);
}

odds_status save_table(Run *run) {
    const char *path = given(run, "save-table");
    return path ? odds_result_write_table(run->result, path, draft_of(path), &run->error) : ODDS_OK;
}

void show_table_path(const Run *run) {
    const char *path = given(run, "save-table");
    if (path) say(PLAIN, format("Wrote the table to %s", path));
}

/* The labels, beside as many columns from `first` on as a grid holds. */
static void show_part(const odds_result *result, int first, int end) {
    const char *texts[MAX_GRID_COLUMNS] = {0}, *alignments = "l";
    for (int k = 0; k == 0 || (k < MAX_GRID_COLUMNS && first + k <= end); k++) {
        texts[k] = shortened(
            odds_result_text_at(result, "shown.table.headings", k ? first + k - 1 : 0, ""),
            LABEL_WIDTH);
        if (k) alignments = format("%sr", alignments);
    }
    Grid grid = grid_new(alignments, texts, odds_result_length(result, "shown.table.rows"));
    FOR_EACH (row, result, "shown.table.rows") {
        texts[0] = format("%s%s", text_in(row, "under") ? "  " : "",
                          shortened(text_in(row, "label"), LABEL_WIDTH));
        for (int k = 1; alignments[k]; k++)
            texts[k] = text_in(row, format("cells.%d", first + k - 2));
        grid_add(&grid, texts);
    }
    grid_print(&grid);
}

void show_paper_table(const Run *run) {
    const odds_result *result = run->result;
    show_file(result);
    show_notices(result);
    end_line(stdout);
    say(BOLD, odds_result_text(result, "shown.table.caption"));
    int columns = (int)odds_result_length(result, "shown.table.headings");
    for (int first = 1; first < columns; first += MAX_GRID_COLUMNS - 1)
        show_part(result, first, columns);
    FOR_EACH (note, result, "shown.table.notes") say(FAINT, text_in(note, ""));
    if (given(run, "save-table")) end_line(stdout);
    show_table_path(run);
}
