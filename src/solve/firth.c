/* Firth's penalty (1993), -½·log det H. */
#include <math.h>

#include "linalg/cholesky.h"
#include "solve/solver.h"

odds_status firth_add(Solver *solver, Point *point) {
    Job *job = solver->job;
    Rows *rows = solver->problem.rows;
    Curvature *information = &solver->information;
    Sums sums = {.theta = point->theta};
    TRY(curvature_measure(job, information, rows, &sums));
    TRY(curvature_factor(job, information, rows, NULL, 0));
    if (information->smallest_pivot == 0) {
        point->firth = INFINITY;
        return ODDS_OK;
    }
    point->firth = -cholesky_log_determinant(&information->matrix) / 2;
    TRY(cholesky_invert(job, &information->matrix, &solver->spare));
    return rows->add_leverages(job, rows, point->theta, information->block, &solver->spare,
                               point->loss_gradient);
}
