# Loads a problem from a file of doubles. Then, for each tolerance on standard input (0 for glmnet's
# own), fits it and writes a line with a count, and that many doubles.
suppressMessages(library(glmnet))
glmnet.control(fdev = 0, devmax = 1) # never cut a path short

source <- file(commandArgs(TRUE), "rb")
take <- function(count) readBin(source, "double", count)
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
close(source)

requests <- file("stdin", "r")
answers <- file("/dev/stdout", "wb", raw = TRUE)
say <- function(count, numbers) {
  writeBin(charToRaw(sprintf("%d\n", count)), answers)
  writeBin(numbers, answers)
  flush(answers)
}
say(0L, double())
while (length(line <- readLines(requests, 1)) > 0) {
  tolerance <- if (as.numeric(line) > 0) as.numeric(line) else 1e-7
  fit <- glmnet(x, y, family = "binomial", alpha = sizes$lasso, lambda = lambda,
                standardize = FALSE, thresh = tolerance)
  weights <- as.vector(as.matrix(coef(fit)))
  say(length(weights), weights)
}
