# For each tolerance on standard input, writes a line with a count, and the doubles that `fit` gives.
serve <- function(fit) {
  requests <- file("stdin", "r")
  answers <- file("/dev/stdout", "wb", raw = TRUE)
  say <- function(numbers) {
    writeBin(charToRaw(sprintf("%d\n", length(numbers))), answers)
    writeBin(numbers, answers)
    flush(answers)
  }
  say(double())
  while (length(line <- readLines(requests, 1)) > 0) say(as.vector(fit(as.numeric(line))))
}
