/* The logistic link: from scores to loss, residuals and curvature. Relative errors stay under
 * 1e-15. */
#include <math.h>

#include "kernel/vector.h"

/* Long chains of steps are taken for a few vectors at once, so that none waits for its last.
 * The loop numbers them `v`. */
enum { ABREAST = VECTOR_REGISTERS / 8 };
#define FOR_ABREAST(vectors) _Pragma("GCC unroll 4") for (int v = 0; v < (vectors); v++)

/* Each x becomes Σ coefficients[k]·xᵏ for an even count, as two chains that run side by side. */
UNROLLED void polynomials(Vec *x, int vectors, const double *coefficients, int count) {
    Vec square[ABREAST], even[ABREAST], odd[ABREAST];
    FOR_ABREAST (vectors) {
        square[v] = x[v] * x[v];
        even[v] = splat(coefficients[count - 2]), odd[v] = splat(coefficients[count - 1]);
    }
    for (int k = count - 4; k >= 0; k -= 2) {
        FOR_ABREAST (vectors) {
            even[v] = multiply_add(even[v], square[v], splat(coefficients[k]));
            odd[v] = multiply_add(odd[v], square[v], splat(coefficients[k + 1]));
        }
    }
    FOR_ABREAST (vectors) x[v] = multiply_add(odd[v], x[v], even[v]);
}

/* Each x <= 0 becomes eˣ, as 2ᵏ·eʳ with |r| <= ln(2)/2 (Cody and Waite, 1980); 0 below -708. */
UNROLLED void exps_of_negatives(Vec *x, int vectors) {
    static const double taylor[] = {1,
                                    1,
                                    1. / 2,
                                    1. / 6,
                                    1. / 24,
                                    1. / 120,
                                    1. / 720,
                                    1. / 5040,
                                    1. / 40320,
                                    1. / 362880,
                                    1. / 3628800,
                                    1. / 39916800,
                                    1. / 479001600,
                                    1. / 6227020800};
    const double rounder = 0x1.8p52; /* adding it leaves k in the low bits */
    const double ln2_high = 0x1.62e42fee00000p-1, ln2_low = 0x1.a39ef35793c76p-33;
    Vec power[ABREAST];
    FOR_ABREAST (vectors) {
        Bits in_range = (Bits)(x[v] >= -708);
        Vec kept = only_where(in_range, x[v]);
        Vec shifted = multiply_add(kept, splat(M_LOG2E), splat(rounder)), k = shifted - rounder;
        x[v] = multiply_add(k, splat(-ln2_low), multiply_add(k, splat(-ln2_high), kept));
        power[v] = only_where(in_range, (Vec)((((Bits)shifted + 1023) & 0x7ff) << 52));
    }
    polynomials(x, vectors, taylor, 14);
    FOR_ABREAST (vectors) x[v] *= power[v];
}

/* ln(1 + e) for e in [0, 1], as 2·atanh(u) with |u| <= 0.172: past √2 - 1 a factor 2 comes out. */
static inline Vec log1p_of_fraction(Vec e) {
    static const double series[] = {2,       2. / 3,  2. / 5,  2. / 7,  2. / 9,
                                    2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19};
    Vec halved = only_where((Bits)(e > M_SQRT2 - 1), splat(1));
    Vec u = (e - halved) / (e + 2 + halved), sum = u * u;
    polynomials(&sum, 1, series, 10);
    return multiply_add(u, sum, halved * M_LN2);
}

/* ln(1 + e) for e >= 0. From 1 on, 1 + e is 2ᵏ·(1 + f). */
static inline Vec log1p_of_positive(Vec e) {
    const int64_t fraction = ((int64_t)1 << 52) - 1;
    Bits bits = (Bits)(1 + e);
    Vec k = (Vec)(bits >> 52 | (Bits)splat(0x1p52)) - (0x1p52 + 1023);
    Vec f = either((Bits)(k < 1), e, (Vec)((bits & fraction) | (Bits)splat(1)) - 1);
    return multiply_add(k, splat(M_LN2), log1p_of_fraction(f));
}

/* With e = exp(-|z|) and v = [z >= 0], the loss is ln(1 + e) + z·(v - y), and p - y is
 * (v - y) ∓ e/(1 + e). Neither cancels, however large z is. Rows of weight 1 leave their logarithms
 * to the end: *excess is the product of their 1 + e, less 1. */
UNROLLED Vec link_lanes(int count, const double *scores_at, const double *y, const double *weights,
                        double *residual, double *curvature, Vec *excess) {
    static const double ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
    Vec s = load_some(weights ? weights : ones, count);
    Vec z = only_where((Bits)(s > 0), load_some(scores_at, count));
    Bits above = (Bits)(z >= 0);
    Vec e = -magnitude(z);
    exps_of_negatives(&e, 1);
    Vec likelier = 1 / (1 + e), rarer = e * likelier;
    Vec miss = only_where(above, splat(1)) - load_some(y, count);
    store_some(residual, s * (miss + (Vec)((Bits)rarer ^ (above & INT64_MIN))), count);
    store_some(curvature, s * rarer * likelier, count);
    if (weights && nonzero_lanes(s * (s - 1)))
        return s * multiply_add(z, miss, log1p_of_fraction(e));
    *excess = multiply_add(*excess, multiply_add(s, e, splat(1)), s * e);
    return z * miss;
}

UNROLLED double link_weighted(int rows, const double *z, const double *y, const double *s,
                              double *residual, double *curvature) {
    enum { MOST_FACTORS = 64 };
    Vec loss = {0};
    for (int i = 0; i < rows;) {
        int end = rows - i < MOST_FACTORS * LANES ? rows : i + MOST_FACTORS * LANES;
        Vec excess = {0};
        for (; i + LANES <= end; i += LANES)
            loss += link_lanes(LANES, z + i, y + i, s ? s + i : NULL, residual + i, curvature + i,
                               &excess);
        if (i < end)
            loss += link_lanes(end - i, z + i, y + i, s ? s + i : NULL, residual + i, curvature + i,
                               &excess);
        loss += log1p_of_positive(excess);
        i = end;
    }
    return lane_sum(loss);
}

static double link_rows(int rows, const double *z, const double *y, const double *s,
                        double *residual, double *curvature) {
    return s ? link_weighted(rows, z, y, s, residual, curvature)
             : link_weighted(rows, z, y, NULL, residual, curvature);
}
