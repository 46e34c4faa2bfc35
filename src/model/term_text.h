/* A coefficient as typed: age=0.05, city=Rome=0.3, log1p(pay)=2, age:city=Rome=0.01. */
#ifndef ODDS_MODEL_TERM_TEXT_H
#define ODDS_MODEL_TERM_TEXT_H

#include "model/model.h"

typedef struct {
    const char *column;
    const char *level; /* NULL for a number */
    bool log;
} FactorText;

typedef struct {
    const char *typed;
    FactorText factors[2];
    int factor_count; /* 0 for the intercept */
    double weight;
} TermText;

/* Its text is in job->scratch. */
odds_status term_text_parse(Job *job, const char *typed, TermText *term);

/* Reads the name of a bin, such as [30,40) or [-inf,30). */
bool term_text_bin(const char *level, double *low, double *high);

#endif
