# Predictions of glmnet, earth and mgcv for one table. peers.py writes the input and reads the output.
suppressMessages({library(glmnet); library(earth); library(mgcv)})

gam_formula <- function(x) {
  distinct <- apply(x, 2, function(column) length(unique(column)))
  smooth <- distinct >= 5
  # mgcv refuses more coefficients than rows.
  size <- max(3, min(10, (nrow(x) - sum(!smooth) - 2) %/% max(1, sum(smooth))))
  terms <- ifelse(smooth, sprintf("s(%s, bs='cs', k=%d)", colnames(x), pmin(size, distinct - 1)), colnames(x))
  reformulate(terms, "y")
}

for (path in commandArgs(TRUE)) {
  set.seed(0)
  rows <- read.csv(path)
  train <- rows[!is.na(rows$y), ]
  test <- rows[is.na(rows$y), ]
  x <- as.matrix(train[-1])
  new <- as.matrix(test[-1])
  attempt <- function(value) tryCatch(as.vector(value), error = function(e) rep(NA, nrow(new)))
  write.csv(data.frame(
    glmnet = attempt(predict(cv.glmnet(x, train$y), new, s = "lambda.min")),
    earth = attempt(predict(earth(x, train$y, degree = 2), new)),
    mgcv = attempt(suppressWarnings(predict(bam(gam_formula(x), data = train), test)))
  ), path, row.names = FALSE)
}
