# Prints mgcv_values.json. Run from the repository's root.
suppressMessages(library(mgcv))
cars <- read.csv("data/auto-mpg.csv")
cars$year <- factor(cars$year)
hinges <- outer(cars$horsepower, c(46, 70, 100, 150), function(x, knot) pmax(0, x - knot) / 100)
penalty <- diag((1:4)^2)
numbers <- function(v) sprintf("[%s]", paste(sprintf("%.12g", v), collapse = ", "))
shown <- function(fit) sprintf(
  '{"fitted": %s, "freedom": %.12g, "leverage": %s}',
  numbers(fitted(fit)[1:12]), sum(fit$edf), numbers(fit$hat[1:12])
)
model <- mpg ~ hinges + s(year, bs = "re")
fixed <- gam(model, data = cars, weights = cylinders / mean(cylinders),
             paraPen = list(hinges = list(penalty)), sp = c(0.3, 7))
free <- gam(model, data = cars, weights = cylinders / mean(cylinders),
            paraPen = list(hinges = list(penalty)), method = "REML")
cat(sprintf('{\n  "fixed": %s,\n  "reml": %s,\n  "version": "mgcv %s"\n}\n',
            shown(fixed), shown(free), packageVersion("mgcv")))
