/* A small model drawn over its rows: an S-curve for one column, a shaded map for two. */
#include "model/score.h"
#include "report/contour.h"
#include "report/scatter.h"
#include "report/sections.h"

enum { S_CURVE_STEPS = 400, MOST_TURNS_NAMED = 3 };

/* Shades begin where the odds are 3, 9 and 81 times off the threshold's: at log 3 times 1, 2 and 4.
 * Steepness moves in half powers of 2, so one ladder of outlines serves all its stops. Both count
 * in such half powers. */
enum { FLATTEST = -4, STEEPEST = 6, SHADES = 3 };
enum { FIRST_RUNG = -STEEPEST, LAST_RUNG = 2 * (SHADES - 1) - FLATTEST };

/* A point of an outline takes about ten bytes of the page. */
enum { MOST_OUTLINE_POINTS = 20000, FEWEST_NODES = 12 };

static double half_power(int halves) {
    return exp2(halves / 2.0);
}

static double rung_level(int rung) {
    return log(3) * half_power(rung);
}

static void draw_row(const Plot *plot, const DrawnRow *row, double y) {
    plot_spot(plot, "row", row->positive ? "positive" : "negative", row->at[0], y);
}

static double score_at(const Subject *subject, const Scatter *sample, double x, double y) {
    Value cells[] = {scatter_value(sample, 0, x), scatter_value(sample, 1, y)};
    return score_values(subject->model, cells);
}

static void draw_level_steps(const Plot *plot, const Subject *subject, const Scatter *sample) {
    Line line = line_new(plot, "curve");
    for (int k = 0; k < sample->levels[0].count; k++) {
        double probability = logistic(score_at(subject, sample, k, 0));
        line_segment(&line, k + 0.1, probability, k + 0.9, probability);
    }
}

/* With a line wherever the verdict turns. */
static void draw_s_curve(const Plot *plot, const Subject *subject, const Scatter *sample) {
    Line turns = line_new(plot, "guide"), line = line_new(plot, "curve");
    double fence = logit(subject->threshold), last_x = NAN, last_z = NAN;
    int named = 0;
    for (int k = 0; k <= S_CURVE_STEPS; k++) {
        double x = axis_value(&plot->x, (double)k / S_CURVE_STEPS),
               z = score_at(subject, sample, x, 0);
        line_to(&line, x, logistic(z));
        if (isfinite(z + last_z) && (z >= fence) != (last_z >= fence) &&
            named++ < MOST_TURNS_NAMED) {
            double turn = last_x + (x - last_x) * (fence - last_z) / (z - last_z);
            line_segment(&turns, turn, 0, turn, 1);
            view_figure(view_group(plot->view, "turn"), "at", figure(turn, 3));
        }
        last_x = x, last_z = z;
    }
    line_lift(&line);
}

static void show_s_curve(View *view, const Subject *subject, const Scatter *sample) {
    Axis x = sample->axes[0];
    Plot plot =
        plot_new(view, "s_curve", x, (Axis){"Probability", AXIS_NUMBER, -0.09, .high = 1.09});
    plot_rule(&plot, "guide", x.low, subject->threshold, x.high, subject->threshold);
    if (x.kind == AXIS_LEVELS) draw_level_steps(&plot, subject, sample);
    else draw_s_curve(&plot, subject, sample);
    for (const DrawnRow *row = sample->rows; row < sample->rows + sample->count; row++) {
        double beyond = 0.02 + 0.055 * row->scatter;
        draw_row(&plot, row, row->positive ? 1 + beyond : -beyond);
    }
}

/* A level has a node at each of its edges, so that the map changes sharply between levels. */
static Nodes nodes_of(const Axis *axis, int count) {
    Nodes nodes = {.count = axis->kind == AXIS_LEVELS ? 2 * (int)axis->high : count};
    for (int k = 0; k < nodes.count; k++) {
        int level = k / 2;
        if (axis->kind == AXIS_LEVELS) nodes.at[k] = level + (k % 2 ? 1 - 1e-6 : 0);
        else nodes.at[k] = axis_value(axis, (double)k / (count - 1));
    }
    return nodes;
}

static bool is_shown(int rung, int steepness) {
    int shade = rung + steepness;
    return shade >= 0 && shade % 2 == 0 && shade < 2 * SHADES;
}

static void draw_shades(const Plot *plot, const Surface *surface, double sign) {
    for (int rung = FIRST_RUNG; rung <= LAST_RUNG; rung++) {
        Line shade = line_new(plot, sign > 0 ? "shade positive" : "shade negative");
        contour_draw(&shade, surface, sign, rung_level(rung), true);
        view_flag(shade.view, "hidden", !is_shown(rung, 0));
        Series shown = view_series(shade.view, "shown");
        for (int steepness = FLATTEST; steepness <= STEEPEST; steepness++)
            series_add(&shown, is_shown(rung, steepness) ? "inline" : "none");
    }
}

/* The slider's stops, and the probabilities at which the shades change. */
static void show_map_scales(View *map, double centre) {
    Series stops = view_series(map, "stops");
    for (int steepness = FLATTEST; steepness <= STEEPEST; steepness++)
        series_add(&stops, figure(half_power(steepness), 2).text);
    view_figure(map, "last", figure_count(STEEPEST - FLATTEST));
    view_figure(map, "chosen", figure_count(-FLATTEST));
    for (int k = 0; k < 2 * SHADES; k++) {
        double distance = k < SHADES ? -exp2(SHADES - 1 - k) : exp2(k - SHADES);
        double edge = logistic(centre + log(3) * distance);
        view_figure(view_group(map, "edge"), "at", figure_probability(edge, edge < 0.1 ? 1 : 2));
    }
}

static void survey(Surface *surface, const Subject *subject, const Scatter *sample, double centre,
                   int nodes) {
    surface->x = nodes_of(&sample->axes[0], nodes);
    surface->y = nodes_of(&sample->axes[1], nodes);
    for (int i = 0; i < surface->x.count; i++)
        for (int j = 0; j < surface->y.count; j++)
            surface->height[i][j] =
                score_at(subject, sample, surface->x.at[i], surface->y.at[j]) - centre;
}

static bool is_too_rough(const Surface *surface) {
    int points = 0;
    for (int rung = FIRST_RUNG; rung <= LAST_RUNG; rung++)
        points += contour_crossings(surface, 1, rung_level(rung)) +
                  contour_crossings(surface, -1, rung_level(rung));
    return points > MOST_OUTLINE_POINTS;
}

static void show_map(Job *job, View *view, const Subject *subject, const Scatter *sample) {
    Surface *surface = NEW(&job->scratch, Surface, 1);
    if (!surface) return;
    double fence = logit(subject->threshold), centre = isfinite(fence) ? fence : 0;
    int nodes = MOST_NODES;
    survey(surface, subject, sample, centre, nodes);
    while (nodes > FEWEST_NODES && is_too_rough(surface)) {
        nodes -= 4;
        survey(surface, subject, sample, centre, nodes);
    }

    Plot plot = plot_new(view, "map", sample->axes[0], sample->axes[1]);
    view_flag(plot.view, "coarse", nodes < MOST_NODES);
    draw_shades(&plot, surface, 1);
    draw_shades(&plot, surface, -1);
    Line boundary = line_new(&plot, "boundary");
    contour_draw(&boundary, surface, 1, fence - centre, false);
    view_flag(plot.view, "has_boundary", boundary.path.length);
    int wrong = 0;
    for (const DrawnRow *row = sample->rows; row < sample->rows + sample->count; row++) {
        draw_row(&plot, row, row->at[1]);
        if (row->wrong) plot_spot(&plot, "ring", NULL, row->at[0], row->at[1]);
        wrong += row->wrong;
    }
    view_figure(plot.view, "wrong", figure_count(wrong));
    show_map_scales(plot.view, centre);
}

void show_rows(Job *job, View *page, const Subject *subject) {
    int32_t inputs = subject->model->encoding.input_count;
    if (inputs < 1 || inputs > MOST_DRAWN_INPUTS || !subject->table->rows) return;
    View *view = view_group(page, "drawn");
    Scatter sample = scatter_take(job, view, subject);
    if (job->scratch.failed) return;
    view_flag(view, "fitted_on_them", subject->fit);
    if (inputs == 1) show_s_curve(view, subject, &sample);
    else show_map(job, view, subject, &sample);
}
