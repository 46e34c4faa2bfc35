# Answers the `r` fixture of conftest.py: one line of JSON out for each line in.

options(warn = 2)
invisible(Sys.setlocale("LC_COLLATE", "C"))  # the first level in byte order is the reference

# glm's covariance is that of its last iterate but one, so it is restarted from its own answer.
logistic <- function(formula, d, ...) {
  call <- match.call()
  call[[1]] <- quote(glm)
  names(call)[names(call) == "d"] <- "data"
  call$family <- quote(binomial)
  call$control <- list(epsilon = 1e-14, maxit = 100)
  call$start <- coef(eval.parent(call))
  eval.parent(call)
}

# The coefficients under the keys of --json.
wald_table <- function(fit, covariance = vcov(fit), level = 0.95) {
  estimate <- unname(coef(fit))
  error <- unname(sqrt(diag(covariance)))
  half <- qnorm((1 + level) / 2) * error
  list(estimate = estimate, std_error = error, p_value = 2 * pnorm(-abs(estimate / error)),
       ci_low = estimate - half, ci_high = estimate + half)
}

answer <- function(request) {
  setwd(request$folder)
  d <- read.csv(request$data, stringsAsFactors = TRUE, na.strings = c("", "NA"))
  list(value = eval(parse(text = request$code), list(d = d), globalenv()))
}

requests <- file("stdin", "r")
while (length(line <- readLines(requests, n = 1))) {
  reply <- tryCatch(answer(jsonlite::fromJSON(line)),
                    error = function(e) list(error = conditionMessage(e)))
  writeLines(jsonlite::toJSON(reply, auto_unbox = TRUE, digits = I(17), na = "null"))
  flush(stdout())
}
