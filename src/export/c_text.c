#include "export/c_text.h"

#include "oddsmith.h"

const char C_OPENING[] =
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

const char C_DECLARATIONS[] =
    "/* For a row that cannot be scored the first two give NAN, and the third a null pointer. */\n"
    "double @_logit(const @_row *row);\n"
    "double @_probability(const @_row *row);\n"
    "const char *@_prediction(const @_row *row);\n\n";

const char C_CLASS_DECLARATIONS[] =
    "/* The label of class k, counted from 0; a null pointer if there is no such class. */\n"
    "const char *@_class_name(int k);\n\n"
    "/* Fills in each class's probability, and returns the number of the likeliest. For a row "
    "that\n"
    " * cannot be scored they are NAN and -1, and the prediction is a null pointer. */\n"
    "int @_probabilities(const @_row *row, double probabilities[@_CLASSES]);\n"
    "const char *@_prediction(const @_row *row);\n\n";

const char C_END_OF_DECLARATIONS[] = "#ifdef __cplusplus\n}\n#endif\n\n"
                                     "#ifndef @_DECLARATIONS_ONLY\n";

const char C_ADD[] = "\nstatic void @_add(double *z, const double *weights, double x) {\n"
                     "    for (int k = 0; k < @_CLASSES; k++) z[k] += weights[k] * x;\n"
                     "}\n";

const char C_FILLED[] = "\nstatic double @_filled(double x, double fill) {\n"
                        "    return @_missing(x) ? fill : x;\n"
                        "}\n";

const char C_CURVE[] =
    "\n/* A term of a restricted cubic spline. */\n"
    "static double @_curve(double x, double knot, double penultimate, double last, double range,\n"
    "        double slope) {\n"
    "    double inside = x < last ? x : last;\n"
    "    double a = inside > knot ? (inside - knot) / range : 0;\n"
    "    double b = inside > penultimate ? (inside - penultimate) / range : 0;\n"
    "    double cubes = a * a * a - b * b * b * (last - knot) / (last - penultimate);\n"
    "    return cubes * range + slope * (x - inside);\n"
    "}\n";

const char C_SHAPE[] =
    "\n/* A shape has a weight at each knot. It is straight between them, and level outside. */\n"
    "typedef struct {\n    long knot, next;\n    double share;\n} @_place;\n\n"
    "static @_place @_between(double x, const double *knots, long count) {\n"
    "    @_place at = {0, 0, 0};\n"
    "    while (at.knot + 1 < count && x >= knots[at.knot + 1]) at.knot++;\n"
    "    at.next = at.knot + 1 < count && x > knots[at.knot] ? at.knot + 1 : at.knot;\n"
    "    if (at.next > at.knot) at.share = (x - knots[at.knot]) / (knots[at.next] - "
    "knots[at.knot]);\n"
    "    return at;\n"
    "}\n\n"
    "static double @_toward(double from, double to, double share) {\n"
    "    double value = from + share * (to - from);\n"
    "    return (to > from) == (value > to) ? to : value;\n"
    "}\n\n"
    "static double @_along(const double *weights, @_place at) {\n"
    "    return @_toward(weights[at.knot], weights[at.next], at.share);\n"
    "}\n";

const char C_BIN[] = "\nstatic long @_bin(double x, const double *cuts, long count) {\n"
                     "    long bin = 0;\n"
                     "    while (bin < count && x >= cuts[bin]) bin++;\n"
                     "    return bin;\n"
                     "}\n";

const char C_LEVEL[] =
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

const char C_PAIR[] = "\n/* The pair's place among the rising pairs that have weights; `count` if "
                      "it is not there. */\n"
                      "static long @_pair(long long pair, const long long *pairs, long count) {\n"
                      "    long low = 0, high = count;\n"
                      "    while (low < high) {\n"
                      "        long middle = low + (high - low) / 2;\n"
                      "        if (pair == pairs[middle]) return middle;\n"
                      "        if (pair < pairs[middle]) high = middle;\n"
                      "        else low = middle + 1;\n"
                      "    }\n"
                      "    return count;\n"
                      "}\n";

const char C_CLOSING[] = "\ndouble @_probability(const @_row *row) {\n"
                         "    double z = @_logit(row), small = exp(-fabs(z));\n"
                         "    return (z >= 0 ? 1 : small) / (1 + small);\n"
                         "}\n\n"
                         "const char *@_prediction(const @_row *row) {\n"
                         "    double probability = @_probability(row);\n"
                         "    if (isnan(probability)) return 0;\n";

const char C_SOFTMAX[] =
    "\nstatic void @_fill(const @_row *row, double *p) {\n"
    "    double top = -(double)INFINITY, total = 0;\n"
    "    @_scores(row, p);\n"
    "    for (int k = 0; k < @_CLASSES; k++) {\n"
    "        if (!isfinite(p[k])) total = (double)NAN;\n"
    "        if (p[k] > top) top = p[k];\n"
    "    }\n"
    "    for (int k = 0; k < @_CLASSES; k++) total += p[k] = exp(p[k] - top);\n"
    "    for (int k = 0; k < @_CLASSES; k++) p[k] /= total;\n"
    "}\n";

const char C_BANDS[] =
    "\nstatic double @_logistic(double z) {\n"
    "    double small = exp(-fabs(z));\n"
    "    return (z >= 0 ? 1 : small) / (1 + small);\n"
    "}\n\n"
    "/* A product, since the difference of two sigmoids would lose the digits of the tails. */\n"
    "static void @_fill(const @_row *row, double *p) {\n"
    "    double z = @_score(row), lower = -(double)INFINITY;\n"
    "    for (int k = 0; k < @_CLASSES; k++) {\n"
    "        double upper = k + 1 < @_CLASSES ? @_cutpoints[k] : (double)INFINITY;\n"
    "        p[k] = @_logistic(upper - z) * @_logistic(z - lower) * -expm1(lower - upper);\n"
    "        lower = upper;\n"
    "    }\n"
    "}\n";

const char C_CLASS_CLOSING[] =
    "\nconst char *@_class_name(int k) {\n"
    "    return k >= 0 && k < @_CLASSES ? @_labels[k] : 0;\n"
    "}\n\n"
    "int @_probabilities(const @_row *row, double probabilities[@_CLASSES]) {\n"
    "    int likeliest = 0;\n"
    "    @_fill(row, probabilities);\n"
    "    for (int k = 1; k < @_CLASSES; k++)\n"
    "        if (probabilities[k] > probabilities[likeliest]) likeliest = k;\n"
    "    return isnan(probabilities[0]) ? -1 : likeliest;\n"
    "}\n\n"
    "const char *@_prediction(const @_row *row) {\n"
    "    double probabilities[@_CLASSES];\n"
    "    return @_class_name(@_probabilities(row, probabilities));\n"
    "}\n\n#endif\n";
