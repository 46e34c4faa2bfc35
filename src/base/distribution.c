#include "base/distribution.h"

#include <float.h>

double normal_two_tails(double z) {
    return erfc(fabs(z) * M_SQRT1_2);
}

/* Newton's method on the log of the tails. That is concave, so from the Chernoff bound above the
 * root the steps fall straight to it. */
double normal_critical(double level) {
    double target = log1p(-level);
    double z = sqrt(-2 * target);
    for (int i = 0; i < 100; i++) {
        double tails = normal_two_tails(z);
        double step = (log(tails) - target) * tails / (M_2_SQRTPI * M_SQRT1_2 * exp(-z * z / 2));
        z += step;
        if (fabs(step) <= 4 * DBL_EPSILON * z) break;
    }
    return z;
}

/* P(|T| <= √n·tan(angle)), a finite series (Abramowitz and Stegun 26.7.3 and 26.7.4). */
static double student_within(double angle, int n) {
    double cosine = cos(angle), part = n % 2 ? cosine : 1, sum = 0;
    for (int k = 2 + n % 2; k <= n; k += 2) {
        sum += part;
        part *= cosine * cosine * (k - 1) / k;
    }
    return n % 2 ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
}

/* Past 300 degrees, Fisher's (1925) expansion about the normal. */
double student_critical(double level, double degrees) {
    double n = fmax(floor(degrees), 1), z = normal_critical(level), s = z * z;
    if (n > 300)
        return z * (1 + ((s + 1) / 4 + (((5 * s + 16) * s + 3) / 96 +
                                        (((3 * s + 19) * s + 17) * s - 15) / 384 / n) /
                                           n) /
                            n);
    double low = 0, high = M_PI_2;
    for (int halvings = 0; halvings < 60; halvings++)
        *(student_within((low + high) / 2, (int)n) < level ? &low : &high) = (low + high) / 2;
    return sqrt(n) * tan(low);
}

/* Past 300 degrees, the normal deviate of Wallace (1959). */
double student_two_tails(double t, double degrees) {
    double n = fmax(floor(degrees), 1);
    if (isinf(n)) return normal_two_tails(t);
    if (n > 300) return normal_two_tails((8 * n + 1) / (8 * n + 3) * sqrt(n * log1p(t * t / n)));
    return fmax(1 - student_within(atan(fabs(t) / sqrt(n)), (int)n), 0);
}

/* Q(a, t) = Q(a - 1, t) + t^(a-1) e^-t / Γ(a), down to Q(1/2, t) = erfc(√t) or Q(0, t) = 0. Every
 * part is positive, so tiny tails keep their digits. */
double chi_squared_tail(double x, double degrees) {
    if (!(x > 0)) return isnan(x) ? NAN : 1;
    if (isinf(x)) return 0;
    double t = x / 2;
    long count = (long)degrees / 2;
    int odd = (long)degrees % 2 == 1;
    double tail = odd ? erfc(sqrt(t)) : 0;
    double log_part = odd ? log(M_2_SQRTPI * sqrt(t)) - t : -t;
    for (long k = 1; k <= count; k++) {
        tail += exp(log_part);
        log_part += log(t / ((double)k + 0.5 * odd));
    }
    return fmin(tail, 1);
}
