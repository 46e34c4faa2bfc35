#include "table/lines.h"

static const double MARGIN = 1.02;

void line_map_add(Arena *arena, LineMap *map, int64_t first_row, const Window *window) {
    for (int64_t i = 0; i < window->row_count; i++) {
        LineRun run = {first_row + i, window->rows[i].line};
        if (i && run.line == window->rows[i - 1].line + 1) continue;
        LineRun *runs = arena_grow(arena, map->runs, map->count, sizeof run);
        if (!runs) return;
        map->runs = runs;
        runs[map->count++] = run;
    }
}

int64_t table_line(const Table *table, int64_t row) {
    const LineMap *map = table->lines;
    if (!map || !map->count) return row + 1;
    int64_t low = 0, high = map->count;
    while (high - low > 1) {
        int64_t middle = (low + high) / 2;
        if (map->runs[middle].row <= row) low = middle;
        else high = middle;
    }
    return map->runs[low].line + row - map->runs[low].row;
}

int64_t rows_expected(int64_t rows, const Window *window) {
    if (window->progress <= 0 || window->progress >= 1) return rows;
    return (int64_t)(MARGIN * (double)rows / window->progress);
}
