/* One C99 file, whose arithmetic is that of model/score.h step for step. */
#include <math.h>
#include <string.h>

#include "export/c_names.h"
#include "export/script.h"
#include "export/targets.h"

typedef struct {
    Script script;
    Job *job;
    const Formula *formula;
    const char *prefix;
    const char **members;
} Unit;

/* ---- Fixed text, in which @ stands for the prefix ------------------------------------------ */

static const char OPENING[] =
    "/* A logistic model, written by oddsmith " ODDS_VERSION ". It allocates nothing and keeps no "
    "state.\n"
    " * Compile it as C99 without -ffast-math, and link with -lm. To use it as a header too, "
    "define\n"
    " * @_DECLARATIONS_ONLY before including it. */\n"
    "#include <math.h>\n\n"
    "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
    "/* Raw values. A missing number is NAN. Text is trimmed UTF-8, and 0 or \"\" when missing. "
    "*/\n"
    "typedef struct {\n";

static const char DECLARATIONS[] =
    "} @_row;\n\n"
    "/* For a row that cannot be scored the first two give NAN, and the third a null pointer. */\n"
    "double @_logit(const @_row *row);\n"
    "double @_probability(const @_row *row);\n"
    "const char *@_prediction(const @_row *row);\n\n"
    "#ifdef __cplusplus\n}\n#endif\n\n"
    "#ifndef @_DECLARATIONS_ONLY\n";

static const char FILLED[] = "\nstatic double @_filled(double x, double fill) {\n"
                             "    return @_missing(x) ? fill : x;\n"
                             "}\n";

static const char CURVE[] =
    "\n/* A term of a restricted cubic spline. */\n"
    "static double @_curve(double x, double knot, double penultimate, double last, double range,\n"
    "        double slope) {\n"
    "    double inside = x < last ? x : last;\n"
    "    double a = inside > knot ? (inside - knot) / range : 0;\n"
    "    double b = inside > penultimate ? (inside - penultimate) / range : 0;\n"
    "    double cubes = a * a * a - b * b * b * (last - knot) / (last - penultimate);\n"
    "    return cubes * range + slope * (x - inside);\n"
    "}\n";

static const char BIN[] = "\nstatic long @_bin(double x, const double *cuts, long count) {\n"
                          "    long bin = 0;\n"
                          "    while (bin < count && x >= cuts[bin]) bin++;\n"
                          "    return bin;\n"
                          "}\n";

static const char LEVEL[] =
    "\ntypedef struct {\n"
    "    const char *text;\n"
    "    long level;\n"
    "} @_match;\n\n"
    "/* The matches are sorted by their bytes. */\n"
    "static long @_level(const char *text, const @_match *matches, long count, long unseen) {\n"
    "    long low = 0, high = count;\n"
    "    while (low < high) {\n"
    "        long middle = low + (high - low) / 2;\n"
    "        const char *a = text ? text : \"\", *b = matches[middle].text;\n"
    "        while (*a && *a == *b) a++, b++;\n"
    "        if (*a == *b) return matches[middle].level;\n"
    "        if ((unsigned char)*a < (unsigned char)*b) high = middle;\n"
    "        else low = middle + 1;\n"
    "    }\n"
    "    return unseen;\n"
    "}\n";

static const char CLOSING[] = "    return isfinite(z) ? z : (double)NAN;\n"
                              "}\n\n"
                              "double @_probability(const @_row *row) {\n"
                              "    double z = @_logit(row), small = exp(-fabs(z));\n"
                              "    return (z >= 0 ? 1 : small) / (1 + small);\n"
                              "}\n\n"
                              "const char *@_prediction(const @_row *row) {\n"
                              "    double probability = @_probability(row);\n"
                              "    if (isnan(probability)) return 0;\n";

static void put_fixed(Unit *unit, const char *text) {
    for (const char *mark; (mark = strchr(text, '@')); text = mark + 1)
        put(&unit->script, "%.*s%s", (int)(mark - text), text, unit->prefix);
    put(&unit->script, "%s", text);
}

/* ---- The parts of the file ------------------------------------------------------------------- */

static odds_status put_declarations(Unit *unit) {
    Job *job = unit->job;
    const odds_model *model = unit->formula->model;
    put_fixed(unit, OPENING);
    for (int32_t i = 0; i < model->encoding.input_count; i++) {
        Arena mark = job->scratch;
        const Input *input = &model->encoding.inputs[i];
        const char *remark = strcmp(input->name, unit->members[i]) == 0
                                 ? ""
                                 : piece(job, " /* %s */", c_remark(job, input->name));
        put(&unit->script, "    %s%s;%s\n", input->text ? "const char *" : "double ",
            unit->members[i], remark);
        TRY(script_rest(&unit->script, mark));
    }
    if (!model->encoding.input_count) put(&unit->script, "    char unused;\n");
    put_fixed(unit, DECLARATIONS);
    return ODDS_OK;
}

/* Only those that are called, since another would draw a warning. */
static void put_helpers(Unit *unit) {
    const Formula *formula = unit->formula;
    bool missing = false, fills = false, curves = false, bins = false, levels = false;
    for (int64_t s = 0; s < formula->count; s++) {
        const Summand *at = &formula->summands[s];
        for (int k = 0; k < at->key_count; k++)
            *(effect_type(at->keys[k])->reads_text ? &levels : &bins) = true;
        for (int k = 0; k < at->factor_count; k++) {
            *(at->factors[k].kind == FACTOR_MISSING ? &missing : &fills) = true;
            curves |= at->factors[k].kind == FACTOR_CURVE;
        }
    }
    if (missing || fills || bins) {
        put_fixed(unit, "\nstatic int @_missing(double x) {\n    return isnan(x)");
        for (int64_t k = 0; k < formula->model->missing.number_count; k++)
            put(&unit->script, " || x == %s",
                c_number(unit->job, formula->model->missing.numbers[k]));
        put(&unit->script, " ? 1 : 0;\n}\n");
    }
    if (fills || bins) put_fixed(unit, FILLED);
    if (curves) put_fixed(unit, CURVE);
    if (bins) put_fixed(unit, BIN);
    if (levels) put_fixed(unit, LEVEL);
}

static int32_t effect_number(const Unit *unit, const Effect *effect) {
    return (int32_t)(effect - unit->formula->model->encoding.effects);
}

/* The cuts or the matches that turn a cell into an index. */
static void put_key_table(Unit *unit, const Effect *effect) {
    Script *script = &unit->script;
    const char *prefix = unit->prefix;
    if (!effect_type(effect)->reads_text)
        put(script, "\nstatic const double %s_cuts_%d[] = {", prefix, effect_number(unit, effect));
    else
        put(script, "\nstatic const %s_match %s_matches_%d[] = {", prefix, prefix,
            effect_number(unit, effect));
    put(script, " /* %s */\n", unit->members[effect->input]);
    for (int32_t k = 0; k < effect->point_count; k++)
        put(script, "    %s,\n", c_number(unit->job, effect->points[k]));
    const Matches *matches = &unit->formula->matches[effect->input];
    for (const Match *at = matches->items; at && at < matches->items + matches->count; at++)
        put(script, "    {%s, %d},\n", c_string(unit->job, at->text), at->level);
    put(script, "};\n");
}

static void put_weights(Unit *unit, const Summand *summand, int64_t number) {
    Script *script = &unit->script;
    bool grid = summand->key_count == 2;
    put(script, "\nstatic const double %s_weights_%lld", unit->prefix, (long long)number);
    for (int k = 0; k < summand->key_count; k++) put(script, "[%d]", summand_extent(summand, k));
    put(script, " = {\n");
    for (int32_t a = 0; a < summand_extent(summand, 0); a++) {
        put(script, grid ? "    {" : "    ");
        for (int32_t b = 0; b < summand_extent(summand, 1); b++) {
            if (b) put(script, b % 4 ? ", " : ",\n     ");
            put(script, "%s", c_number(unit->job, summand_weight(summand, a, b)));
        }
        put(script, grid ? "},\n" : ",\n");
    }
    put(script, "};\n");
}

static odds_status put_tables(Unit *unit) {
    const Formula *formula = unit->formula;
    Arena *arena = &unit->job->scratch;
    bool *written = NEW(arena, bool, formula->model->encoding.effect_count);
    CHECK_MEMORY(unit->job, arena);
    for (int64_t s = 0; s < formula->count; s++) {
        const Summand *summand = &formula->summands[s];
        if (!summand->key_count) continue;
        Arena mark = *arena;
        for (int k = 0; k < summand->key_count; k++) {
            bool *done = &written[effect_number(unit, summand->keys[k])];
            if (!*done) put_key_table(unit, summand->keys[k]);
            *done = true;
        }
        put_weights(unit, summand, s);
        TRY(script_rest(&unit->script, mark));
    }
    return ODDS_OK;
}

static const char *filled_member(const Unit *unit, int32_t input) {
    return piece(unit->job, "%s_filled(row->%s, %s)", unit->prefix, unit->members[input],
                 c_number(unit->job, formula_fill(unit->formula, input)));
}

static const char *index_call(const Unit *unit, const Effect *key) {
    const char *prefix = unit->prefix;
    if (!effect_type(key)->reads_text)
        return piece(unit->job, "%s_bin(%s, %s_cuts_%d, %d)", prefix,
                     filled_member(unit, key->input), prefix, effect_number(unit, key),
                     key->point_count);
    return piece(unit->job, "%s_level(row->%s, %s_matches_%d, %d, %d)", prefix,
                 unit->members[key->input], prefix, effect_number(unit, key),
                 unit->formula->matches[key->input].count, key->width);
}

static const char *factor_call(const Unit *unit, const Factor *factor) {
    Job *job = unit->job;
    const char *x = filled_member(unit, factor->input);
    const Curve *curve = &factor->curve;
    switch (factor->kind) {
    case FACTOR_MISSING:
        return piece(job, "%s_missing(row->%s)", unit->prefix, unit->members[factor->input]);
    case FACTOR_LOG: return piece(job, "log1p(%s)", x);
    case FACTOR_CURVE:
        return piece(job, "%s_curve(%s,\n        %s, %s, %s, %s, %s)", unit->prefix, x,
                     c_number(job, curve->knot), c_number(job, curve->penultimate),
                     c_number(job, curve->last), c_number(job, curve->range),
                     c_number(job, curve->slope));
    default: return x;
    }
}

static void put_statement(Unit *unit, const Summand *summand, int64_t number) {
    Script *script = &unit->script;
    if (summand->key_count)
        put(script, "    z += %s_weights_%lld", unit->prefix, (long long)number);
    else put(script, "    z += %s", c_number(unit->job, *summand->weights));
    for (int k = 0; k < summand->key_count; k++)
        put(script, "%s[%s]", k ? "\n        " : "", index_call(unit, summand->keys[k]));
    for (int k = 0; k < summand->factor_count; k++)
        put(script, "%s* %s%s", k || summand->key_count ? "\n        " : " ",
            k + 1 < summand->factor_count ? "(" : "", factor_call(unit, &summand->factors[k]));
    put(script, summand->factor_count == 2 ? ");\n" : ";\n");
}

static odds_status put_unit(Unit *unit) {
    Job *job = unit->job;
    Script *script = &unit->script;
    const Formula *formula = unit->formula;
    TRY(put_declarations(unit));
    put_helpers(unit);
    TRY(put_tables(unit));
    put_fixed(unit, "\ndouble @_logit(const @_row *row) {\n");
    put(script, "    double z = %s;\n    (void)row;\n", c_number(job, formula->intercept));
    for (int64_t s = 0; s < formula->count; s++) {
        Arena mark = job->scratch;
        put_statement(unit, &formula->summands[s], s);
        TRY(script_rest(script, mark));
    }
    put_fixed(unit, CLOSING);
    put(script, "    return probability >= %s ? %s : %s;\n}\n\n#endif\n",
        c_number(job, formula->threshold), c_string(job, formula->model->positive),
        c_string(job, formula->model->negative));
    return ODDS_OK;
}

odds_status export_c(Job *job, const Formula *formula, const char *prefix,
                     const odds_output *output) {
    Unit unit = {.script.job = job, .job = job, .formula = formula, .prefix = prefix};
    TRY(c_members(job, &formula->model->encoding, &unit.members));
    TRY(sink_open(job, output, &unit.script.sink));
    return script_close(&unit.script, put_unit(&unit));
}
