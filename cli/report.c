#include "report.h"

#include <string.h>

#include "console.h"
#include "drafts.h"

/* Writes a word as a shell would need it, in at most 4 bytes for each of its own and 2 more. */
static char *write_quoted(char *out, const char *word) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
    if (*word && !word[strspn(word, plain)]) return out + sprintf(out, "%s", word);
    *out++ = '\'';
    for (; *word; word++) {
        if (*word == '\'') out += sprintf(out, "'\\'");
        *out++ = *word;
    }
    return out + sprintf(out, "'");
}

odds_status ask_for_report(Run *run, int count, char **words) {
    if (!given(run, "report")) return ODDS_OK;
    size_t size = sizeof "oddsmith";
    for (int i = 0; i < count; i++) size += 4 * strlen(words[i]) + 3;
    char *line = allocate(size, 1), *end = line + sprintf(line, "oddsmith");
    for (int i = 0; i < count; i++) end = write_quoted(end + sprintf(end, " "), words[i]);
    TRY(odds_options_set(run->options, "command-line", line, &run->error));
    return odds_options_set(run->options, "charts", NULL, &run->error);
}

odds_status save_report(Run *run) {
    const char *path = given(run, "report");
    return path ? odds_result_write_html(run->result, draft_of(path), &run->error) : ODDS_OK;
}

void show_report_path(const Run *run) {
    const char *path = given(run, "report");
    if (path) say(PLAIN, format("Wrote the report to %s", path));
}
