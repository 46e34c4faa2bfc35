/* Little (1988). Donors are predicted by least squares, and the rows that lack the value by a draw
 * from its posterior, so that imputations differ as much as the fit is in doubt. */
#include "effect/learn.h"
#include "family/family.h"
#include "impute/draws.h"
#include "linalg/cholesky.h"
#include "measure/sort.h"

enum { DONORS = 5, MOST_SQUARES = 50 };
static const double RIDGE = 1e-5; /* of the diagonal; it settles terms that others determine */

/* With many degrees, by Wilson and Hilferty (1931). */
static double draw_chi_squared(Random *random, double degrees) {
    if (degrees > MOST_SQUARES)
        return degrees *
               pow(1 - 2 / (9 * degrees) + random_normal(random) * sqrt(2 / (9 * degrees)), 3);
    double sum = 0;
    for (int k = 0; k < (int)degrees; k++) sum += pow(random_normal(random), 2);
    return sum;
}

/* The binomial Hessian at 0 is a quarter of the Gram matrix, in which the target is one term. */
static odds_status find_gram(Job *job, const Design *design, double *centre, Matrix *gram) {
    int32_t *terms = NEW(&job->scratch, int32_t, gram->size);
    const double *zeros = NEW(&job->scratch, double, gram->size);
    CHECK_MEMORY(job, &job->scratch);
    Rows *rows;
    TRY(BINOMIAL.open(job, &BINOMIAL, design, false, &rows));
    for (int32_t j = 0; j < gram->size; j++) {
        terms[j] = j;
        centre[j] = j && rows->x.dense[j] ? rows->x.mean[j] : 0;
    }
    return rows->sum(job, rows,
                     &(Sums){zeros, .hessian = gram, .block = {terms, gram->size, centre}});
}

/* Fills θ of the fit, and of a draw about it. With L·Lᵀ = XᵀX, (XᵀX)⁻¹·L·ε has the covariance
 * (XᵀX)⁻¹. */
static odds_status regress(Job *job, const Draw *draw, const Design *design, int32_t target,
                           double *fitted, double *drawn) {
    Arena *arena = &job->scratch;
    int size = design->terms.count;
    Matrix gram = matrix_new(arena, size);
    double *centre = NEW(arena, double, size), *across = NEW(arena, double, size);
    double *pivots = NEW(arena, double, size), *noise = NEW(arena, double, size);
    CHECK_MEMORY(job, arena);
    TRY(find_gram(job, design, centre, &gram));
    double squares = matrix_at(&gram, target, target), degrees = (double)design->terms.rows;
    for (int j = 0; j < size; j++) {
        fitted[j] = across[j] = j == target ? 0 : matrix_at(&gram, j, target);
        *(j > target ? matrix_row(&gram, j) + target : matrix_row(&gram, target) + j) = 0;
        matrix_row(&gram, j)[j] *= 1 + RIDGE;
    }
    TRY(cholesky_factor(job, &gram, RIDGE / 10, pivots));
    cholesky_solve(&gram, fitted);
    for (int j = 0; j < size; j++) {
        squares -= fitted[j] * across[j];
        degrees -= pivots[j] > 100 * RIDGE;
        noise[j] = pivots[j] > 0 ? random_normal(draw->random) : 0;
        for (int k = 0; k <= j; k++) drawn[j] += matrix_row(&gram, j)[k] * noise[k];
    }
    cholesky_solve(&gram, drawn);
    double deviation = sqrt(fmax(squares, 0) / draw_chi_squared(draw->random, fmax(degrees, 1)));
    for (int j = 0; j < size; j++) {
        drawn[j] = fitted[j] + deviation * drawn[j];
        if (j) fitted[0] -= centre[j] * fitted[j], drawn[0] -= centre[j] * drawn[j];
    }
    return ODDS_OK;
}

/* How many keys lie under this one. */
static int64_t keys_under(const Key *keys, int64_t count, Key key) {
    int64_t low = 0;
    for (int64_t high = count; low < high;) {
        int64_t middle = (low + high) / 2;
        if (keys[middle] < key) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* Donors that tie, as where all the other columns are levels, have the same chance. */
static double borrow_value(Keyed donors, int64_t count, double prediction, Random *random) {
    int64_t right = keys_under(donors.keys, count, key_of(prediction)), left = right - 1, donor = 0;
    for (int64_t turn = random_below(random, count < DONORS ? count : DONORS); turn >= 0; turn--) {
        bool leftward =
            right == count || (left >= 0 && key_value(donors.keys[left]) - prediction <
                                                prediction - key_value(donors.keys[right]));
        donor = leftward ? left-- : right++;
    }
    int64_t first = keys_under(donors.keys, donor, donors.keys[donor]);
    return donors.weights[first + random_below(random, keys_under(donors.keys, count,
                                                                  donors.keys[donor] + 1) -
                                                           first)];
}

odds_status draw_numbers(Job *job, const Draw *draw, double *values) {
    Arena *arena = &job->scratch;
    const Observations *rows = &draw->rows;
    Encoding encoding;
    Design design;
    TRY(encoding_learn(job, rows->table, rows->columns, rows->weights, draw->plan, &encoding));
    TRY(design_build(job, rows, &encoding, &design));
    int64_t count = design.terms.rows;
    double *fitted = NEW(arena, double, encoding.terms),
           *drawn = NEW(arena, double, encoding.terms);
    double *z = NEW(arena, double, design.length);
    Keyed donors = {NEW(arena, Key, 2 * count),
                    NEW(arena, double, 2 * count)}; /* values ride as weights */
    CHECK_MEMORY(job, arena);
    TRY(regress(job, draw, &design, encoding.effects[draw->input].first, fitted, drawn));
    TRY(design_scores(job, &design, fitted, z));
    for (int64_t row = 0, k = 0; row < design.length; row++)
        if (rows->weights[row] > 0)
            donors.keys[k] = key_of(z[row]), donors.weights[k++] = values[row];
    sort_entries(donors, count, keyed_from(donors, count));
    TRY(design_scores(job, &design, drawn, z));
    for (int64_t row = 0; row < design.length; row++)
        if (draw->wanted[row]) values[row] = borrow_value(donors, count, z[row], draw->random);
    return ODDS_OK;
}
