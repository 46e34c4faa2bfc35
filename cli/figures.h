/* Numbers as people read them. NaN is "undefined" in each form. */
#ifndef ODDS_CLI_FIGURES_H
#define ODDS_CLI_FIGURES_H

/* To that many significant digits, without an exponent where that is short. */
const char *as_number(double value, int digits);
const char *as_fixed(double value, int decimals);

/* Rows, which weights can make fractional: "1,234" or "12.5". */
const char *as_count(double value);

/* "1 row" or "2 rows". */
const char *counted(double count, const char *noun);

/* From 0 to 1, with the digits to keep it apart from both ends: "0.954", "0.9998", "95.4%". */
const char *as_share(double value);
const char *as_percent(double value);

/* An odds ratio, with the digits to keep it apart from 1: "2.35", "1.000031". */
const char *as_ratio(double value);

/* With every digit that it takes to read back as itself. */
const char *as_threshold(double value);

const char *as_p_value(double value);

/* "low to high", each in the form given. */
const char *as_range(const char *(*form)(double), double low, double high);

#endif
