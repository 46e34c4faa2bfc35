#include "result/shapes.h"

#include <math.h>

#include "base/number.h"

enum { MOST_STATIONS = 12 };
static const double SLIGHT = 0.2; /* of the whole rise: a turn that goes no further is no turn */
static const double NEARLY_FLAT = 0.1; /* in log odds */

/* Where the shape is on average, over some of its knots. */
typedef struct {
    double x, y;
} Station;

static double share_of_knot(const odds_model *model, const Effect *shape, int32_t k) {
    double share = model->terms.mean ? model->terms.mean[shape->first + k] : NAN;
    return share > 0 ? share : 1e-12;
}

/* They are about equally far apart in the root of the rows' shares, so that a tie of most rows
 * leaves some for the others. */
static int find_stations(const odds_model *model, const Effect *shape, Station *stations) {
    const double *values = model->terms.estimate + shape->first;
    double total = 0, passed = 0;
    for (int32_t k = 0; k < shape->width; k++) total += sqrt(share_of_knot(model, shape, k));
    int count = 0;
    for (int32_t k = 0, first = 0; k < shape->width; k++) {
        passed += sqrt(share_of_knot(model, shape, k));
        if (k + 1 < shape->width &&
            (passed < total * (count + 1) / MOST_STATIONS || count + 1 == MOST_STATIONS))
            continue;
        double weight = 0, sum = 0, before = 0;
        for (int32_t j = first; j <= k; j++) {
            weight += share_of_knot(model, shape, j);
            sum += share_of_knot(model, shape, j) * values[j];
        }
        while (first < k && (before += share_of_knot(model, shape, first)) < weight / 2) first++;
        stations[count++] = (Station){shape->points[first], sum / weight};
        first = k + 1;
    }
    return count;
}

/* To as few digits as keep it near, on the scale of the stations. */
static double rounded(double x, double span) {
    double value = x;
    for (int digits = 2; digits < 16; digits++)
        if (number_parse(number_rounded(x, digits).text, &value) && fabs(value - x) <= span / 200)
            break;
    return value;
}

static int count_turns(const Station *stations, int count, double least) {
    int turns = 0, direction = 0;
    double low = stations->y, high = stations->y;
    for (int k = 1; k < count; k++) {
        double y = stations[k].y;
        low = fmin(low, y), high = fmax(high, y);
        int now = direction <= 0 && y > low + least    ? 1
                  : direction >= 0 && y < high - least ? -1
                                                       : direction;
        if (now != direction) low = high = y;
        turns += direction && now != direction;
        direction = now;
    }
    return turns;
}

/* A turn within the `doubt` is no turn either, up to twice that. */
static const char *in_words(Arena *arena, const Station *stations, int count, int lowest,
                            int highest, double doubt) {
    double rise = stations[highest].y - stations[lowest].y,
           span = stations[count - 1].x - stations->x;
    double net = stations[count - 1].y - stations->y;
    const char *goes = net > 0 ? "rises" : "falls";
    if (rise < NEARLY_FLAT) return "nearly flat";
    double most_off = 0;
    for (int k = 0; k < count; k++)
        most_off = fmax(most_off, fabs(stations[k].y - stations->y -
                                       net * (stations[k].x - stations->x) / span));
    if (most_off < rise / 10)
        return net > 0 ? "nearly straight, rising" : "nearly straight, falling";
    double slight = fmax(SLIGHT * rise, fmin(doubt, 2 * SLIGHT * rise));
    int turns = count_turns(stations, count, slight);
    if (turns > 1)
        return !count_turns(stations, count, rise / 2) ? arena_format(arena, "%s unevenly", goes)
                                                       : "rises and falls";
    if (turns == 1) {
        bool peak = stations[highest].y > fmax(stations->y, stations[count - 1].y) + slight;
        if (fabs(stations[peak ? highest : lowest].y - stations->y) < rise / 2)
            return peak ? "rises a little, then falls" : "dips, then rises";
        return arena_format(arena, "%s near %s", peak ? "peaks" : "dips",
                            number_exact(rounded(stations[peak ? highest : lowest].x, span)).text);
    }
    int start = 0, end = count - 1;
    while (start + 1 < count && fabs(stations[start + 1].y - stations->y) < slight / 2) start++;
    while (end > 0 && fabs(stations[end - 1].y - stations[count - 1].y) < slight / 2) end--;
    bool late = 3 * start >= count, early = 3 * (count - 1 - end) >= count;
    NumberText from = number_exact(rounded(stations[start].x, span));
    NumberText to = number_exact(rounded(stations[end].x, span));
    if (late && early) return arena_format(arena, "%s from %s to %s", goes, from.text, to.text);
    if (late || early)
        return arena_format(arena, "%s %s %s", goes, late ? "past" : "until",
                            late ? from.text : to.text);
    return goes;
}

static bool is_straight(const Effect *shape, const double *values) {
    int32_t last = shape->width - 1;
    double slope = (values[last] - values[0]) / (shape->points[last] - shape->points[0]);
    for (int32_t k = 1; k < last; k++)
        if (fabs(values[0] + slope * (shape->points[k] - shape->points[0]) - values[k]) >
            1e-9 * fabs(values[last] - values[0]))
            return false;
    return true;
}

/* By one standard deviation, as a plain number is. The band at the last knot is the slope's. */
static ShapeOutline outline_line(const odds_model *model, const Effect *shape) {
    const Terms *terms = &model->terms;
    int32_t last = shape->first + shape->width - 1;
    double rise = terms->estimate[last] - terms->estimate[shape->first];
    double length = shape->points[shape->width - 1] - shape->points[0];
    double strength = model->strengths[shape - model->encoding.effects];
    double log_ratio = strength > 0 ? copysign(strength, rise) : rise;
    bool bounded = terms->ci_low && shape->width == 3;
    double scale = log_ratio / terms->estimate[last];
    return (ShapeOutline){rise > 0 ? "straight, rising" : "straight, falling",
                          .straight = true,
                          .from = 0,
                          .to = length * (log_ratio / rise),
                          .log_ratio = log_ratio,
                          .low = bounded ? scale * terms->ci_low[last] : (double)NAN,
                          .high = bounded ? scale * terms->ci_high[last] : (double)NAN};
}

/* On average over the rows; 0 if it has no band. */
static double band_width(const odds_model *model, const Effect *shape) {
    const Terms *terms = &model->terms;
    double width = 0;
    for (int32_t k = 0; terms->ci_low && terms->ci_high && k < shape->width; k++)
        width += share_of_knot(model, shape, k) *
                 (terms->ci_high[shape->first + k] - terms->ci_low[shape->first + k]);
    return fmax(width, 0);
}

/* A few rows at one end can go far the other way, which their station's mean hides. If the band is
 * sure of it, that station moves there, within the range of the others. */
static void heed_tail(const Terms *terms, int32_t knot, double low, double high, Station *end) {
    double middle = (low + high) / 2;
    if (!terms->ci_low || !terms->ci_high) return;
    if (end->y < middle && terms->ci_low[knot] > middle) end->y = fmin(terms->estimate[knot], high);
    else if (end->y > middle && terms->ci_high[knot] < middle)
        end->y = fmax(terms->estimate[knot], low);
}

static void find_extremes(const Station *stations, int count, int *lowest, int *highest) {
    *lowest = *highest = 0;
    for (int k = 1; k < count; k++) {
        if (stations[k].y < stations[*lowest].y) *lowest = k;
        if (stations[k].y > stations[*highest].y) *highest = k;
    }
}

ShapeOutline outline_shape(Arena *arena, const odds_model *model, const Effect *shape) {
    const double *values = model->terms.estimate + shape->first;
    if (is_straight(shape, values))
        return values[0] == values[shape->width - 1] ? (ShapeOutline){"flat", .flat = true}
                                                     : outline_line(model, shape);
    Station stations[MOST_STATIONS] = {0};
    int count = find_stations(model, shape, stations), lowest, highest;
    find_extremes(stations, count, &lowest, &highest);
    double span = stations[count - 1].x - stations->x;
    double from = rounded(fmin(stations[lowest].x, stations[highest].x), span);
    double to = rounded(fmax(stations[lowest].x, stations[highest].x), span);
    double log_ratio = along(values, between_knots(shape->points, shape->width, to)) -
                       along(values, between_knots(shape->points, shape->width, from));
    double low = stations[lowest].y, high = stations[highest].y;
    heed_tail(&model->terms, shape->first, low, high, stations);
    heed_tail(&model->terms, shape->first + shape->width - 1, low, high, &stations[count - 1]);
    find_extremes(stations, count, &lowest, &highest);
    return (ShapeOutline){
        in_words(arena, stations, count, lowest, highest, band_width(model, shape)),
        false,
        false,
        from,
        to,
        log_ratio,
        NAN,
        NAN};
}

const char *effect_in_words(Arena *arena, const odds_model *model, const Effect *effect) {
    const EffectType *type = effect_type(effect);
    if (effect->axes) return "a pair";
    if (type->interpolates) return outline_shape(arena, model, effect).words;
    if (type->has_levels) return arena_format(arena, "%d %s", effect->width, type->name);
    return type->identity ? "straight" : type->name;
}

void add_axis(const Encoding *encoding, const Effect *axis, Tree *node) {
    const Input *input = &encoding->inputs[axis->input];
    tree_text(node, "column", input->name);
    if (!input->text) {
        tree_numbers(node, "knots", axis->points, axis->point_count);
        return;
    }
    Tree *levels = tree_list(node, "levels");
    for (int32_t k = 0; k < input->level_count; k++) tree_text(levels, NULL, input->levels[k]);
}

void add_shapes(const odds_model *model, Tree *root) {
    if (!model->strengths) return;
    const Encoding *encoding = &model->encoding;
    const Terms *terms = &model->terms;
    Tree *shapes = tree_list(root, "shapes"), *pairs = tree_list(root, "pairs");
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        if (!effect_type(effect)->interpolates) continue;
        Tree *entry = tree_object(effect->axes ? pairs : shapes, NULL);
        if (effect->axes) {
            tree_text(entry, "column", effect_column_name(root->arena, encoding, effect));
            for (int side = 0; side < 2; side++)
                add_axis(encoding, &effect->axes[side], tree_entry(entry, "axes"));
        } else {
            add_axis(encoding, effect, entry);
            tree_text(entry, "form", outline_shape(root->arena, model, effect).words);
        }
        tree_number(entry, "strength", model->strengths[e]);
        tree_numbers(entry, "logit", terms->estimate + effect->first, effect->width);
        if (effect->axes || !terms->ci_low || !terms->ci_high) continue;
        tree_numbers(entry, "logit_ci_low", terms->ci_low + effect->first, effect->width);
        tree_numbers(entry, "logit_ci_high", terms->ci_high + effect->first, effect->width);
    }
}
