/* A chain of operations on one number. */
#ifndef ODDS_EFFECT_TRANSFORM_H
#define ODDS_EFFECT_TRANSFORM_H

/* The signs that a backslash makes part of a name, in a term as it is typed. */
#define ESCAPED_IN_TERMS "\\:=()+-*/^,'"

enum { MOST_OPERATIONS = 8 };

typedef enum {
    OPERATION_ADD,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_POWER,
    OPERATION_LOG, /* its number is 0 */
    OPERATION_MAX,
    OPERATION_MIN,
    OPERATION_KINDS
} OperationKind;

/* As the model file spells them. */
extern const char *const OPERATION_NAMES[OPERATION_KINDS];

typedef struct {
    OperationKind kind;
    double number;
} Operation;

typedef struct {
    Operation operations[MOST_OPERATIONS]; /* the first is applied first */
    int count;
} Transform;

typedef enum { ANY_NUMBER, ABOVE_ZERO, FROM_ZERO, NOT_ZERO } Domain;

Domain operation_domain(Operation operation);

/* NaN if a number falls outside an operation's domain. */
double transform_at(const Transform *transform, double x);

#endif
