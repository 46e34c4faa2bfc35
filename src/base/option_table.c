#include "base/option_table.h"

#include <math.h>

#include "base/parallel.h"

#define COLUMNS "Columns"
#define BENDS "Boundaries that bend"
#define ROWS "Rows"
#define DESIGNS "Study designs"
#define PENALTY "Penalty"
#define SOLVER "Solver"
#define INTERVALS "Intervals"
#define MEASURING "Measuring"
#define SCORING "Scoring"
#define EXPORTING "Exporting"
#define POINTS "Scorecard points"
#define MONITORING "Monitoring"
#define MODEL "The model"
#define READING "Reading"
#define RUNNING "Running"

#define READERS "fit predict evaluate compare calibrate effects describe monitor"

/* Name, letter, value, default, commands, topic and help; then the parser, the member and its
 * range. */
#define OPTION(...) .info = {__VA_ARGS__, 0}
#define LIST(member, ...) .info = {__VA_ARGS__, 1}, INTO(TAKES_LIST, member)
#define INTO(parser, member) .takes = (parser), .offset = offsetof(Options, member)
#define RANGE(from, to) .low = (from), .high = (to)

// clang-format off
const OptionEntry OPTION_TABLE[] = {
    {OPTION("target", 't', "COL", NULL, "fit evaluate compare define calibrate describe monitor", COLUMNS,
         "the outcome column"), INTO(TAKES_TEXT, outcome.target)},
    {OPTION("positive", 'p', "LABEL", NULL, "fit evaluate compare define calibrate describe monitor", COLUMNS,
         "the positive class, which is predicted; known without it for 1, true, t, yes and y"),
         INTO(TAKES_TEXT, outcome.positive)},
    {OPTION("versus", 0, "LABELS", NULL, "fit evaluate compare calibrate describe", COLUMNS,
         "the labels of the negative class, or '*' for all others; the positive class may then be "
         "a list too, and rows of any other label are left out"), INTO(TAKES_TEXT, outcome.versus)},
    {OPTION("family", 0, "binomial|multinomial|ordinal", "binomial", "fit", COLUMNS,
         "the kind of outcome: two classes; several (softmax); or several in order "
         "(proportional odds)"), INTO(TAKES_CHOICE, outcome.family)},
    {LIST(outcome.order, "order", 0, "A,B,C", NULL, "fit describe", COLUMNS,
         "the classes, lowest first; given several times, one label each")},
    {OPTION("negative", 0, "LABEL", "0", "define", COLUMNS,
         "the negative class"), INTO(TAKES_TEXT, outcome.negative)},
    {OPTION("score", 0, "COL", NULL, "evaluate compare", COLUMNS,
         "a column of any classifier's scores, higher for the positive class"),
         INTO(TAKES_TEXT, outcome.score)},
    {OPTION("second-score", 0, "COL", NULL, "", COLUMNS,
         "in a comparison, the column of scores that stands second"),
         INTO(TAKES_TEXT, outcome.second_score)},
    {LIST(frame.features, "features", 0, "COLS", NULL, "fit describe", COLUMNS,
         "use only these columns")},
    {LIST(frame.ignore, "ignore", 0, "COLS", NULL, "fit describe", COLUMNS,
         "leave these columns out")},
    {LIST(frame.categorical, "categorical", 0, "COLS", NULL, "fit describe", COLUMNS,
         "treat these columns as levels (one-hot encoding)")},
    {LIST(frame.reference, "reference", 0, "COL=LEVEL", NULL, "fit", COLUMNS,
         "the level that others are compared with; else the first in sort order")},
    {OPTION("missing", 0, "impute|flag|drop|error|multiple[:M]", "impute", "fit", COLUMNS,
        "for missing values: impute the mean or the level (missing); also add an indicator term; "
        "drop the rows (complete cases); stop; or pool M (20) imputations by chained equations"),
     INTO(TAKES_MISSING, frame), RANGE(2, 1000)},
    {OPTION("checks", 0, NULL, "true", "fit", COLUMNS,
         "leave out identifiers, dates and constants, and look for traps"),
         INTO(TAKES_NOTHING, frame.checks)},

    {OPTION("auto", 0, NULL, NULL, "fit", BENDS,
         "learn a curve for every number, the pairs that interact, and each column's penalty "
         "(a generalised additive model); missing values get a term"),
         INTO(TAKES_NOTHING, frame.automatic)},
    {LIST(frame.shape, "shape", 0, "COLS", NULL, "fit", BENDS,
         "a curve for each, as flexible as the data supports")},
    {OPTION("pairs", 0, "N|auto", NULL, "fit", BENDS,
         "up to N surfaces of two columns; auto keeps all that the data supports"),
         INTO(TAKES_COUNT, frame.pairs), RANGE(0, 1e9)},
    {LIST(frame.monotone, "monotone", 0, "COL=up|down", NULL, "fit", BENDS,
         "the risk never falls, or never rises, along this number")},
    {LIST(frame.spline, "spline", 0, "COL[:KNOTS]", NULL, "fit", BENDS,
         "a restricted cubic spline, with 3 to 7 knots at quantiles (4) or with knots at "
         "A,B,C,...")},
    {LIST(frame.interact, "interact", 0, "A:B", NULL, "fit", BENDS,
         "an interaction: the product of two columns")},
    {LIST(frame.bin, "bin", 0, "COL[:CUT,CUT...]", NULL, "fit", BENDS,
         "levels [low,high) from a number; else cut at its quintiles")},
    {LIST(frame.auto_bin, "auto-bin", 0, "COLS", NULL, "fit", BENDS,
          "learn bins, and groups of levels, from the outcome, as for a scorecard; '*' is all")},
    {OPTION("min-bin", 0, "F", "0.05", "fit", BENDS,
            "the least share of the rows in each of those"), INTO(TAKES_INNER, frame.min_bin), RANGE(0, 0.5)},
    {LIST(frame.special, "special", 0, "COL=V[,V...]", NULL, "fit", BENDS,
          "numbers that are codes: each gets a term, and stays out of the column's line or bins")},
    {LIST(frame.log, "log", 0, "COLS", NULL, "fit", BENDS,
         "the term log1p(COL) in place of the number")},

    {OPTION("weights", 0, "COL", NULL, "fit evaluate compare calibrate effects describe monitor", ROWS,
         "frequency weights: weight 3 is the row three times"), INTO(TAKES_TEXT, outcome.weights)},
    {OPTION("trials", 0, "COL", NULL, "fit evaluate compare calibrate", ROWS,
         "the target counts events out of this many trials"), INTO(TAKES_TEXT, outcome.trials)},
    {OPTION("offset", 0, "COL", NULL, "fit", ROWS,
         "a column added to the score as it is"), INTO(TAKES_TEXT, frame.offset)},
    {OPTION("class-weight", 0, "none|balanced", "none", "fit", ROWS,
         "balanced weighs both classes equally, which shifts the probabilities"),
         INTO(TAKES_CHOICE, estimation.class_weight)},
    {OPTION("prior", 0, "P", NULL, "fit", ROWS,
            "the true share of positives, where rows were down-sampled or weighted; the "
            "probabilities are moved to it"), INTO(TAKES_INNER, frame.prior), RANGE(0, 1)},

    {OPTION("sampling-weights", 0, "COL", NULL, "fit evaluate compare calibrate effects describe",
        DESIGNS, "survey weights, or 1 over the chance that a row was kept; errors are design-based"),
     INTO(TAKES_TEXT, outcome.sampling_weights)},
    {OPTION("strata", 0, "COL", NULL, "fit evaluate compare", DESIGNS,
        "the survey's strata, within which --cluster names the sampling units"),
     INTO(TAKES_TEXT, frame.strata)},
    {OPTION("matched", 0, "COL", NULL, "fit", DESIGNS,
        "matched sets of cases and controls (conditional logistic regression)"),
     INTO(TAKES_TEXT, frame.matched)},

    {OPTION("penalty", 0, "l2|l1|elasticnet|none|firth", "l2", "fit", PENALTY,
         "the regularisation, against overfitting; ridge is l2, lasso is l1, and elastic-net is "
         "elasticnet"), INTO(TAKES_CHOICE, estimation.penalty)},
    {OPTION("C", 0, "X|auto|1se", "1", "fit", PENALTY,
         "a smaller C is a stronger penalty; auto takes the best cross-validated log loss, 1se"
         " the strongest within a standard error of it"),
         INTO(TAKES_STRENGTH, estimation.strength)},
    {OPTION("lambda", 0, "X", NULL, "fit", PENALTY,
         "1/C: a larger lambda is a stronger penalty"),
         INTO(TAKES_NUMBER, estimation.lambda), RANGE(1e-300, 1e300)},
    {OPTION("l1-ratio", 0, "R", "0.5", "fit", PENALTY,
         "the share of L1 in --penalty elasticnet"), INTO(TAKES_NUMBER, estimation.l1_ratio), RANGE(0, 1)},
    {LIST(frame.unpenalized, "unpenalized", 0, "COLS", NULL, "fit", PENALTY,
         "these columns carry no penalty")},
    {OPTION("scale", 0, NULL, "true", "fit", PENALTY,
         "penalise standardised coefficients, not raw ones; off for LIBSVM input"),
         INTO(TAKES_NOTHING, frame.scale)},
    {OPTION("fit-intercept", 0, NULL, "true", "fit", PENALTY,
         "fit an intercept"), INTO(TAKES_NOTHING, frame.fit_intercept)},

    {OPTION("solver", 0, "auto|gd", "auto", "fit", SOLVER,
         "gd is plain gradient descent from zero, to learn from"), INTO(TAKES_CHOICE, estimation.solver)},
    {OPTION("learning-rate", 0, "A", "0.1", "fit", SOLVER,
         "the length of a gd step"), INTO(TAKES_INNER, estimation.learning_rate), RANGE(0, INFINITY)},
    {OPTION("steps", 0, "N", "1000", "fit", SOLVER,
         "the number of gd steps"), INTO(TAKES_WHOLE, estimation.steps), RANGE(0, 1e7)},
    {OPTION("trace", 0, NULL, NULL, "fit", SOLVER,
         "show the loss at each step"), INTO(TAKES_NOTHING, estimation.trace)},
    {OPTION("tol", 0, "X", "1e-6", "fit", SOLVER,
         "stop when the Newton decrement is this small"),
         INTO(TAKES_INNER, estimation.tol), RANGE(0, INFINITY)},
    {OPTION("bare", 0, NULL, NULL, "", SOLVER,
         "for the model alone: stop at the tolerance even where going on is cheap, and list no terms or columns in the result"),
         INTO(TAKES_NOTHING, estimation.bare)},
    {OPTION("max-iter", 0, "N", "1000", "fit", SOLVER,
         "give up after this many steps; ten of L-BFGS count as one"), INTO(TAKES_WHOLE, estimation.max_iter), RANGE(1, 1e9)},

    {OPTION("inference", 0, NULL, "true", "fit", INTERVALS,
         "compute standard errors and intervals"), INTO(TAKES_NOTHING, estimation.inference)},
    {OPTION("ci", 0, "wald|profile", "wald", "fit", INTERVALS,
         "the kind of interval; profile has likelihood-ratio p-values"), INTO(TAKES_CHOICE, estimation.ci)},
    {OPTION("level", 0, "P", "0.95", "fit predict evaluate compare explain calibrate effects monitor", INTERVALS,
         "the confidence of every interval"), INTO(TAKES_INNER, measure.level), RANGE(0, 1)},
    {OPTION("robust", 0, NULL, NULL, "fit", INTERVALS,
         "sandwich standard errors (HC0)"), INTO(TAKES_NOTHING, estimation.robust)},
    {OPTION("cluster", 0, "COL", NULL, "fit evaluate compare", INTERVALS,
         "sandwich standard errors for rows that come in clusters"), INTO(TAKES_TEXT, frame.cluster)},

    {OPTION("crude", 0, NULL, NULL, "fit", INTERVALS,
        "also give each column's odds ratios when it is fitted alone (unadjusted)"),
     INTO(TAKES_NOTHING, estimation.crude)},
    {OPTION("diagnostics", 0, "FILE", NULL, "fit", INTERVALS,
        "write each row's leverage, residual and Cook's distance as CSV, and show variance inflation"),
     INTO(TAKES_PATH, estimation.diagnostics)},

    {OPTION("cv", 0, "K", "5", "fit", MEASURING,
         "folds of stratified cross-validation; 0 skips measuring"), INTO(TAKES_WHOLE, validation.cv), RANGE(0, 1e6)},
    {OPTION("seed", 0, "N", "0", "fit", MEASURING,
         "shuffles the folds, and draws the resamples"), INTO(TAKES_WHOLE, validation.seed), RANGE(0, 9e15)},
    {OPTION("holdout", 0, "F", NULL, "fit", MEASURING,
         "measure on this share of the rows instead"), INTO(TAKES_INNER, validation.holdout), RANGE(0, 1)},
    {OPTION("in-order", 0, NULL, NULL, "fit", MEASURING,
         "hold out the last rows of the file"), INTO(TAKES_NOTHING, validation.in_order)},
    {OPTION("test", 0, "FILE", NULL, "fit", MEASURING,
         "measure on this file instead"), INTO(TAKES_PATH, validation.test)},
    {OPTION("fold-column", 0, "COL", NULL, "fit", MEASURING,
         "each value of this column is a fold"), INTO(TAKES_TEXT, frame.fold_column)},
    {OPTION("group", 0, "COL", NULL, "fit evaluate compare", MEASURING,
         "rows that share this value stay in one fold, and the figures' intervals allow for it"),
         INTO(TAKES_TEXT, frame.group)},
    {OPTION("time", 0, "COL", NULL, "fit monitor", MEASURING,
         "a date or a number: fit scores each period from those before it, and monitor reports "
            "each"),
         INTO(TAKES_TEXT, frame.time)},
    {OPTION("repeats", 0, "N", NULL, "fit", MEASURING,
         "measure N times, over other shuffles, and show how the figures vary"),
         INTO(TAKES_WHOLE, validation.repeats), RANGE(1, 1e4)},
    {OPTION("bootstrap", 0, "B", NULL, "fit", MEASURING,
         "also correct the apparent figures for optimism, over B resamples (Harrell)"),
         INTO(TAKES_WHOLE, validation.bootstrap), RANGE(1, 1e5)},
    {OPTION("by", 0, "COL", NULL, "fit evaluate effects monitor", MEASURING,
         "also give the figures for each value of this column (subgroups)"),
         INTO(TAKES_TEXT, measure.by)},
    {OPTION("save-predictions", 0, "FILE", NULL, "fit", MEASURING,
         "write the unseen rows' (out-of-fold) predictions, as CSV"), INTO(TAKES_PATH, validation.save_predictions)},
    {OPTION("threshold", 0, "RULE", NULL, "fit predict evaluate compare explain define calibrate export",
         MEASURING,
         "call a row positive from this probability up (0.5, or the model's); with labelled "
         "rows also recall=R (or sensitivity=R, tpr=R), precision=P (or ppv=P), f1, youden, "
         "cost=MISS:ALARM or flag=F"),
         INTO(TAKES_RULE, measure.threshold)},
    {OPTION("bins", 0, "N", "10", "fit evaluate calibrate", MEASURING,
         "calibration bins"), INTO(TAKES_WHOLE, measure.bins), RANGE(1, 1e4)},
    {OPTION("bins-by", 0, "width|quantile", "width", "fit evaluate calibrate", MEASURING,
         "bins of equal width or equal count"), INTO(TAKES_CHOICE, measure.bins_by)},
    {OPTION("charts", 0, NULL, NULL, "", MEASURING,
         "add to the result of fit or evaluate the charts' data, which its HTML report needs"),
         INTO(TAKES_NOTHING, report.charts)},
    {OPTION("tabulate", 0, NULL, NULL, "", MEASURING,
        "add to the result of fit the table of odds ratios for a paper, as charts does too"),
     INTO(TAKES_NOTHING, report.tabulate)},
    {OPTION("command-line", 0, "TEXT", NULL, "", MEASURING,
         "the command that the report says it was made by"), INTO(TAKES_PATH, report.command_line)},
    {LIST(report.names, "names", 0, "TEXT", NULL, "", MEASURING,
         "what a comparison calls the first of its two, and then the second")},

    {LIST(scoring.keep, "keep", 0, "COLS", NULL, "predict", SCORING,
         "copy these columns to the output")},
    {OPTION("logit", 0, NULL, NULL, "predict", SCORING,
         "add the score z, the log odds"), INTO(TAKES_NOTHING, scoring.logit)},
    {OPTION("interval", 0, NULL, NULL, "predict", SCORING,
         "add each probability's confidence interval"), INTO(TAKES_NOTHING, scoring.interval)},
    {OPTION("notes", 0, NULL, NULL, "predict", SCORING,
         "add a column that names what training never saw"), INTO(TAKES_NOTHING, scoring.notes)},
    {OPTION("raw", 0, NULL, NULL, "predict", SCORING,
         "put no ' before text that a spreadsheet would run"), INTO(TAKES_NOTHING, scoring.raw)},
    {OPTION("strict", 0, NULL, NULL, "predict evaluate compare explain calibrate effects monitor", SCORING,
         "stop at a level, a LIBSVM feature or a missing value that training never saw"), INTO(TAKES_NOTHING, scoring.strict)},
    {OPTION("reasons", 0, "N", NULL, "predict export", SCORING,
         "add the N columns that raised each row's risk most"),
         INTO(TAKES_WHOLE, scoring.reasons), RANGE(0, MOST_REASONS)},
    {LIST(scoring.reason_text, "reason-text", 0, "COL=TEXT", NULL, "predict export", SCORING,
          "the wording or the code of a reason, in place of its column's name")},
    {LIST(scoring.not_reason, "not-reason", 0, "COLS", NULL, "predict export", SCORING,
          "columns that count in the score, but are never given as a reason")},

    {OPTION("to", 0, "c|sql|onnx|scorecard|risk-table|pmml", NULL, "export", EXPORTING,
         "what to write"), INTO(TAKES_CHOICE, export.to)},
    {OPTION("dialect", 0, "sqlite|postgres|duckdb|spark", "sqlite", "export", EXPORTING,
         "the database that runs the query"), INTO(TAKES_CHOICE, export.dialect)},
    {OPTION("table", 0, "NAME", "data", "export", EXPORTING,
         "the table or view that the query reads; it may be SCHEMA.NAME"), INTO(TAKES_TEXT, export.table)},
    {OPTION("prefix", 0, "NAME", NULL, "export", EXPORTING,
         "name the results NAME_probability and NAME_prediction; in C it is model unless given"),
         INTO(TAKES_TEXT, export.prefix)},

    {OPTION("points", 0, NULL, NULL, "predict evaluate export", POINTS,
         "add each row's total on the model's scorecard; in evaluate, measure those totals"), INTO(TAKES_NOTHING, scoring.points)},
    {OPTION("base-points", 0, "N", "600", "predict export evaluate", POINTS,
         "the points at --base-odds"), INTO(TAKES_INNER, card.base_points), RANGE(-INFINITY, INFINITY)},
    {OPTION("base-odds", 0, "X", "50", "predict export evaluate", POINTS,
         "odds of X to 1 against the positive class"),
         INTO(TAKES_INNER, card.base_odds), RANGE(0, INFINITY)},
    {OPTION("pdo", 0, "N", "20", "predict export evaluate", POINTS,
         "the points that double those odds"), INTO(TAKES_INNER, card.pdo), RANGE(0, INFINITY)},
    {OPTION("higher", 0, "safer|riskier", "safer", "predict export evaluate", POINTS,
            "what more points mean"), INTO(TAKES_CHOICE, card.higher)},
    {OPTION("max-points", 0, "N", NULL, "predict export evaluate", POINTS,
            "small points to add by hand: each column's run from 0, and the strongest's up to N"),
     INTO(TAKES_WHOLE, card.max_points), RANGE(1, 1000000)},

    {OPTION("max-psi", 0, "X", NULL, "monitor", MONITORING,
            "exit with 1 if a stability index is above this; 0.1 and 0.25 are customary"),
     INTO(TAKES_INNER, monitor.max_psi), RANGE(0, INFINITY)},
    {OPTION("period", 0, "day|week|month|quarter|year", "month", "monitor", MONITORING,
            "what the dates of --time are gathered into"), INTO(TAKES_CHOICE, monitor.period)},

    {LIST(scoring.of, "of", 0, "CONTRAST", NULL, "effects", MODEL,
        "COL=FROM,TO; COL=+STEP from each row's own value; or COL, for each level against the "
        "reference or else the lower quartile to the upper")},
    {OPTION("solve", 0, "COL", NULL, "explain", MODEL,
         "find the value of this column that gives --probability"), INTO(TAKES_TEXT, scoring.solve)},
    {OPTION("probability", 0, "P", NULL, "explain", MODEL,
         "the probability to solve for; else the threshold"),
         INTO(TAKES_INNER, scoring.probability), RANGE(0, 1)},
    {OPTION("intercept", 0, "B", "0", "define", MODEL,
         "the intercept"), INTO(TAKES_INNER, coefficients.intercept), RANGE(-INFINITY, INFINITY)},
    {LIST(coefficients.coef, "coef", 0, "TERM=W", NULL, "define", MODEL,
         "a coefficient: age=0.05, city=Rome=0.3, log(income)=2, (age-60)^2=0.001, "
         "age:city=Rome=0.01, or a spline's age'=0.1")},
    {LIST(coefficients.knots, "knots", 0, "COL=A,B,C...", NULL, "define", MODEL,
         "the knots of a restricted cubic spline, whose terms are COL, COL', COL'' and so on")},
    {LIST(coefficients.fill, "fill", 0, "COL=X", NULL, "define", MODEL,
         "the number that a missing value counts as")},
    {OPTION("steepness", 0, "A", "1", "define", MODEL,
         "multiplies the intercept and every coefficient"),
         INTO(TAKES_INNER, coefficients.steepness), RANGE(0, INFINITY)},
    {OPTION("intercept-only", 0, NULL, NULL, "calibrate", MODEL,
         "keep the steepness (the calibration slope)"), INTO(TAKES_NOTHING, coefficients.intercept_only)},

    {OPTION("format", 0, "auto|csv|libsvm", "auto", READERS, READING,
         "csv is any separated text"), INTO(TAKES_CHOICE, reading.format)},
    {OPTION("delimiter", 0, "CHAR", NULL, READERS, READING,
         "one character, or comma, semicolon, tab, pipe or space; else recognised"),
         INTO(TAKES_DELIMITER, reading.delimiter)},
    {OPTION("quote", 0, "CHAR|none", "\"", READERS, READING,
         "the character around a cell that holds a separator or a line end; with none, quotes are "
         "plain text"), INTO(TAKES_QUOTE, reading.quote)},
    {OPTION("decimal", 0, "auto|.|,", "auto", READERS, READING,
         "the decimal mark"), INTO(TAKES_CHOICE, reading.decimal)},
    {OPTION("header", 0, NULL, NULL, READERS, READING,
         "the first row names the columns; else recognised"), INTO(TAKES_NOTHING, reading.header)},
    {OPTION("skip", 0, "N", NULL, READERS, READING,
         "lines above the table; else recognised"), INTO(TAKES_WHOLE, reading.skip), RANGE(0, 9e15)},
    {OPTION("header-rows", 0, "N", NULL, READERS, READING,
            "the header takes N rows, of which the first has the names, as above a row of units"),
     INTO(TAKES_WHOLE, reading.header_rows), RANGE(1, 100)},
    {OPTION("encoding", 0, "NAME", "utf-8", READERS, READING,
         "the text's encoding, such as windows-1252 or utf-16"), INTO(TAKES_TEXT, reading.encoding)},
    {LIST(reading.na, "na", 0, "LIST", NULL, READERS, READING,
         "the spellings of a missing value, in place of NA, N/A, #N/A, NaN, null and ?; a model's own list holds too")},
    {OPTION("date-order", 0, "auto|dmy|mdy|ymd", "auto", "fit monitor", READING,
         "whether 01/02/03 in --time starts with the day, the month or the year"),
         INTO(TAKES_CHOICE, reading.date_order)},
    {OPTION("numeric-booleans", 0, NULL, NULL, "", READING,
         "read Arrow booleans as 0 and 1, not as the levels false and true"),
         INTO(TAKES_NOTHING, reading.numeric_booleans)},

    {OPTION("threads", 0, "N", NULL, READERS, RUNNING,
         "threads to use; else every core that the process may use"),
         INTO(TAKES_WHOLE, run.threads), RANGE(1, MAX_THREADS)},
    {OPTION("memory", 0, "SIZE", NULL, "fit", RUNNING,
         "the memory to use, such as 500M or 8G, past which a file's columns go to a temporary "
         "file (out-of-core); else 80% of what the machine or its cgroup has"),
         INTO(TAKES_SIZE, run.memory), RANGE(0x1p20, 0x1p50)},
    {OPTION("temp-dir", 0, "FOLDER", NULL, "fit evaluate compare calibrate", RUNNING,
         "the place for temporary files; else $TMPDIR, or /tmp"), INTO(TAKES_PATH, run.temp_dir)},
};
// clang-format on

const int OPTION_COUNT = sizeof OPTION_TABLE / sizeof *OPTION_TABLE;

_Static_assert(sizeof OPTION_TABLE / sizeof *OPTION_TABLE <= 8 * sizeof((Options *)0)->given,
               "Options.given needs a bit for each option");
