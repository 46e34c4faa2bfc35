# Loads a problem from a file of doubles, and serves its weights. A tolerance of 0 is glmnet's own.
source("serve.R")
suppressMessages(library(glmnet))
glmnet.control(fdev = 0, devmax = 1) # never cut a path short

input <- file(commandArgs(TRUE), "rb")
take <- function(count) readBin(input, "double", count)
sizes <- setNames(as.list(take(5)), c("rows", "columns", "entries", "penalties", "lasso"))
lambda <- take(sizes$penalties)
y <- take(sizes$rows)
if (sizes$entries > 0) {
  places <- take(sizes$entries)
  starts <- take(sizes$columns + 1)
  x <- Matrix::sparseMatrix(i = places, p = starts, x = take(sizes$entries), index1 = FALSE,
                            dims = c(sizes$rows, sizes$columns))
} else {
  x <- matrix(take(sizes$rows * sizes$columns), sizes$rows)
}
close(input)

serve(function(tolerance) {
  as.matrix(coef(glmnet(x, y, family = "binomial", alpha = sizes$lasso, lambda = lambda,
                        standardize = FALSE, thresh = if (tolerance > 0) tolerance else 1e-7)))
})
