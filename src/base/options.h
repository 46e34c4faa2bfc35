/* Every setting of a call, parsed. option_table.c gives their names, ranges and help. */
#ifndef ODDS_BASE_OPTIONS_H
#define ODDS_BASE_OPTIONS_H

#include "base/job.h"

/* The arguments of a repeatable option, each as typed. */
typedef struct {
    const char **items;
    int64_t count;
} TextList;

typedef enum { SWITCH_UNSET, SWITCH_OFF, SWITCH_ON } Switch;

/* Each of these lists its values in the order of the option's choices. */
typedef enum { FORMAT_AUTO, FORMAT_CSV, FORMAT_LIBSVM } Format;
typedef enum { DECIMAL_AUTO, DECIMAL_POINT, DECIMAL_COMMA } Decimal;
typedef enum { MISSING_IMPUTE, MISSING_FLAG, MISSING_DROP, MISSING_ERROR } Missing;
typedef enum { PENALTY_L2, PENALTY_L1, PENALTY_ELASTICNET, PENALTY_NONE, PENALTY_FIRTH } Penalty;
typedef enum { SOLVER_AUTO, SOLVER_GD } SolverChoice;
typedef enum { CLASS_WEIGHT_NONE, CLASS_WEIGHT_BALANCED } ClassWeight;
typedef enum { INTERVAL_WALD, INTERVAL_PROFILE } IntervalMethod;
typedef enum { BINS_BY_WIDTH, BINS_BY_QUANTILE } BinsBy;
typedef enum { TARGET_C, TARGET_SQL, TARGET_ONNX, TARGET_SCORECARD } Target;
typedef enum { DIALECT_SQLITE, DIALECT_POSTGRES, DIALECT_DUCKDB, DIALECT_SPARK } DialectChoice;

typedef struct {
    enum { C_FIXED, C_AUTO, C_1SE } choice;
    double c;
} Strength;

typedef enum {
    RULE_FIXED,
    RULE_RECALL,
    RULE_PRECISION,
    RULE_F1,
    RULE_YOUDEN,
    RULE_COST,
    RULE_FLAG
} RuleKind;

typedef struct {
    RuleKind kind;
    double value;      /* the threshold, recall, precision or share; or the cost of a miss */
    double alarm_cost; /* RULE_COST only */
    const char *text;  /* as typed; NULL for the default */
} ThresholdRule;

enum { MOST_REASONS = 100 };

struct odds_options {
    Arena arena;
    uint64_t given[2]; /* a bit for each entry of the table */
    odds_progress_fn progress;
    void *progress_context;

    const char *target, *positive, *negative, *score;
    TextList features, ignore, categorical, reference;
    Missing missing;
    Switch checks;

    TextList spline, interact, bin, log;

    const char *weights, *trials, *offset;
    ClassWeight class_weight;

    Penalty penalty;
    Strength strength;
    double lambda; /* setting it sets `strength` too */
    double l1_ratio;
    TextList unpenalized;
    Switch scale, fit_intercept;

    SolverChoice solver;
    double learning_rate, tol;
    int64_t steps, max_iter;
    Switch trace;

    Switch inference, robust;
    IntervalMethod ci;
    double level;
    const char *cluster;

    int64_t cv, seed;
    double holdout;
    Switch in_order;
    const char *test, *fold_column, *group, *save_predictions;
    ThresholdRule threshold;
    int64_t bins;
    BinsBy bins_by;
    Switch charts;
    const char *command_line;

    TextList keep;
    Switch logit, notes, raw, strict, points;
    int64_t reasons;

    Target to;
    DialectChoice dialect;
    const char *table, *prefix;
    double base_points, base_odds, pdo;

    const char *solve;
    double probability;
    double intercept, steepness;
    TextList coef;
    Switch intercept_only;

    Format format;
    char delimiter; /* 0 when not given; ' ' is any run of blanks */
    Decimal decimal;
    Switch header;
    int64_t skip; /* -1 when not given */
    const char *encoding;
    TextList na;
    Switch numeric_booleans;

    int64_t threads, memory; /* 0 when not given */
    const char *temp_dir;
};

const Options *options_default(void);

/* `options` starts as a copy of the default, and arena_free(&options->arena) ends it. */
odds_status options_set(Options *options, const char *name, const char *value, odds_error *error);

bool options_given(const Options *options, const char *name);

/* The spelling of value number `choice` of an option that has choices. */
const char *options_choice(Arena *arena, const char *name, int choice);

static inline bool switch_value(Switch value, bool fallback) {
    return value == SWITCH_UNSET ? fallback : value == SWITCH_ON;
}

#endif
