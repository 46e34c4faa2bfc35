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

/* log Γ(x) less (x - ½)·log x - x + ½·log 2π, by Stirling's series. lgamma writes to a global. */
static double stirling_error(double x) {
    double shifted = 0;
    for (int steps = x < 16 ? (int)(17 - x) : 0; steps > 0; steps--, x++)
        shifted += (x + 0.5) * log1p(1 / x) - 1;
    double s = 1 / (x * x);
    return shifted +
           (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - (1.0 / 1680 - s / 1188) * s) * s) * s) / x;
}

/* The incomplete beta function I(x; a, b) at x = 1 / (1 + odds), by its continued fraction
 * (Abramowitz and Stegun 26.5.8), which is quick for an x below the mean. */
static double beta_below(double a, double b, double odds) {
    double x = 1 / (1 + odds), c = 1, d = 1 / (1 - (a + b) * x / (a + 1)), fraction = d;
    for (int k = 2; k < 1000000; k++) {
        double m = floor(k / 2.0);
        double part = x * (k % 2 ? -(a + m) * (a + b + m) : m * (b - m)) / ((a + k - 1) * (a + k));
        d = 1 / (1 + part * d);
        c = 1 + part / c;
        fraction *= c * d;
        if (k % 2 && !(fabs(c * d - 1) > 2 * DBL_EPSILON)) break;
    }
    double lead = a * (log1p(b / a) - log1p(odds)) + b * (log1p(a / b) - log1p(1 / odds)) +
                  stirling_error(a + b) - stirling_error(a) - stirling_error(b);
    return exp(lead) * sqrt(b / (2 * M_PI * a * (a + b))) * fraction;
}

double fisher_tail(double chi_squared, double degrees, double of_error) {
    if (!(of_error < 1e9 && chi_squared > 0 && isfinite(chi_squared)))
        return chi_squared_tail(chi_squared, degrees);
    double a = of_error / 2, b = degrees / 2, odds = chi_squared / of_error;
    return odds > (b + 1) / (a + 1) ? beta_below(a, b, odds) : 1 - beta_below(b, a, 1 / odds);
}

double student_two_tails(double t, double degrees) {
    return isinf(degrees) ? normal_two_tails(t) : fisher_tail(t * t, 1, fmax(floor(degrees), 1));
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
