# Loads an ordinal problem from a file of doubles, and serves its cutpoints and weights.
source("serve.R")
arguments <- commandArgs(TRUE)
input <- file(arguments[1], "rb")
sizes <- readBin(input, "double", 2)
y <- factor(readBin(input, "double", sizes[1]))
x <- matrix(readBin(input, "double", prod(sizes)), sizes[1])
close(input)

if (arguments[2] == "rms::orm") {
  suppressMessages(loadNamespace("rms"))
  signs <- rep(c(-1, 1), c(nlevels(y) - 1, ncol(x))) # it models P(y > k)
  serve(function(tolerance) signs * rms::orm.fit(x, y, eps = tolerance)$coefficients)
} else {
  serve(function(tolerance) {
    fit <- MASS::polr(y ~ x, model = FALSE, control = list(reltol = tolerance, maxit = 10000))
    c(fit$zeta, coef(fit))
  })
}
