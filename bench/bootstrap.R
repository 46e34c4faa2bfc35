# Times rms::validate on a CSV file, and prints the seconds and the corrected AUC and slope.
suppressMessages(library(rms))
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[1])
columns <- setdiff(names(rows), "y")
terms <- ifelse(columns %in% arguments[-(1:2)], sprintf("rcs(%s, 4)", columns), columns)
set.seed(1)
seconds <- system.time({
  fit <- lrm(reformulate(terms, "y"), rows, x = TRUE, y = TRUE)
  corrected <- validate(fit, B = as.integer(arguments[2]))[, "index.corrected"]
})[["elapsed"]]
cat(seconds, (corrected[["Dxy"]] + 1) / 2, corrected[["Slope"]])
