#include "progress.h"

#include "console.h"

enum { BAR_WIDTH = 20 };
static const double SECONDS_BEFORE_BAR = 0.3;

static double start_time;
static bool bar_is_drawn;

static void draw_bar(const char *stage, double done, double seconds) {
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < (int)(done * BAR_WIDTH) ? '#' : '.';
    if (done < 0) (void)fprintf(stderr, "\r%s, %.0f s\033[K", stage, seconds);
    else (void)fprintf(stderr, "\r%s [%s] %.0f%%\033[K", stage, bar, 100 * done);
    (void)fflush(stderr);
    bar_is_drawn = true;
}

void clear_progress(void) {
    if (!bar_is_drawn) return;
    (void)fputs("\r\033[K", stderr);
    (void)fflush(stderr);
    bar_is_drawn = false;
}

static int on_progress(void *context, const char *stage, double done) {
    (void)context;
    double seconds = monotonic_seconds() - start_time;
    if (seconds >= SECONDS_BEFORE_BAR && is_capable_terminal(stderr))
        draw_bar(stage, done, seconds);
    return was_interrupted();
}

void begin_work(odds_options *options) {
    start_time = monotonic_seconds();
    signals_catch_stop();
    odds_options_set_progress(options, on_progress, NULL);
}

void end_work(void) {
    clear_progress();
    signals_release_stop();
}
