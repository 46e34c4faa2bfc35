#include "progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "console.h"

enum { BAR_WIDTH = 20 };
static const double SECONDS_BEFORE_BAR = 0.3;
static const int STOPPING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, 0};

static atomic_int caught_signal;
static double start_time;
static bool bar_is_drawn;

static double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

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

bool was_interrupted(void) {
    return caught_signal != 0;
}

static int on_progress(void *context, const char *stage, double done) {
    (void)context;
    double seconds = seconds_now() - start_time;
    if (seconds >= SECONDS_BEFORE_BAR && is_capable_terminal(stderr))
        draw_bar(stage, done, seconds);
    return was_interrupted();
}

static void on_signal(int number) {
    caught_signal = number;
}

/* Without SA_RESTART, a read that is waiting returns. A signal that the caller has us ignore, as
 * nohup does, stays ignored. */
static void handle_signals(void (*handler)(int)) {
    for (const int *number = STOPPING_SIGNALS; *number; number++) {
        struct sigaction old, action = {.sa_handler = handler, .sa_flags = (int)SA_RESETHAND};
        if (sigaction(*number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(*number, &action, NULL);
    }
}

void begin_work(odds_options *options) {
    start_time = seconds_now();
    handle_signals(on_signal);
    odds_options_set_progress(options, on_progress, NULL);
}

void end_work(void) {
    clear_progress();
    handle_signals(SIG_DFL);
    if (was_interrupted()) (void)raise(caught_signal);
}
