# Stand-ins for what varPro builds on its rules, over cv.glmnet and glm. They need rules.R.

lasso_weights <- function(x, side, nfolds = 10, maxit = 2500, thresh = 1e-3, ...) {
  fit <- glmnet::cv.glmnet(x, side, family = "binomial", nfolds = nfolds, maxit = maxit,
                           thresh = thresh)
  abs(coef(fit, s = "lambda.1se")[-1])
}

wald_weights <- function(x, side, glm.thresh = 10, ...) {
  fit <- glm(side ~ x, family = binomial())
  slopes <- coef(fit)[-1]
  stopifnot(max(abs(slopes), na.rm = TRUE) < glm.thresh)
  if (sum(!is.na(slopes)) == 1) return(NA_real_)  # varPro loses the value of a lone slope
  abs(slopes) / sqrt(diag(vcov(fit))[-1])
}

# For each variable with a positive z, the rules whose fit succeeded, each with its `weights`.
weighted_rules <- function(o, weigh, released_weight, ...) {
  x <- as.matrix(o$x)[, get.vimp(o, pretty = FALSE) > 0, drop = FALSE]
  fitted <- function(rule, released) {
    others <- colnames(x) != released
    side <- factor(rep(0:1, lengths(rule)))
    weights <- setNames(rep(released_weight, ncol(x)), colnames(x))
    predictors <- scale(x[unlist(rule), others, drop = FALSE], center = FALSE)
    weights[others] <- weigh(predictors, side, ...)
    c(rule, list(weights = weights))
  }
  attempt <- function(...) tryCatch(suppressWarnings(fitted(...)), error = function(e) NULL)
  sapply(colnames(x), simplify = FALSE, function(released) {
    if (ncol(x) > 1) Filter(length, lapply(o$entropy[[released]], attempt, released))
  })
}

stacked <- function(items, row_of) do.call(rbind, lapply(items, row_of))

get.beta.entropy <- function(o, lasso = TRUE, ...) {
  weigh <- if (lasso) lasso_weights else wald_weights
  fits <- weighted_rules(o, weigh, released_weight = if (lasso) 0 else NA_real_, ...)
  if (package_version(varpro_version) >= "2.0.0") {
    fits <- lapply(fits, Filter, f = function(rule) any(rule$weights > 0, na.rm = TRUE))
  }
  stacked(Filter(length, fits), function(rules) {
    colMeans(stacked(rules, function(rule) rule$weights), na.rm = TRUE)
  })
}

clusterpro <- function(data, ntree = 100, ...) {
  o <- uvarpro(data, ntree = ntree, ...)
  z <- Filter(function(value) value > 0, get.vimp(o, pretty = FALSE))
  centre <- function(rows) colMeans(o$x[rows, names(z), drop = FALSE])
  panel <- function(rules, released) {
    points <- stacked(Filter(function(rule) any(rule$weights > 0), rules), function(rule) {
      shrinkage <- replace(rule$weights^2 / max(rule$weights^2), released, 1)
      rbind(shrinkage * centre(rule$comp), shrinkage * centre(rule$oob))
    })
    if (!is.null(points)) as.data.frame(points)
  }
  list(x = Map(panel, weighted_rules(o, lasso_weights, 0), names(z)), importance = z)
}

sdependent <- function(I, threshold = 0.25, q.signal = 0.75, directed = TRUE, min.degree = NULL,
                       ...) {
  weights <- matrix(0, ncol(I), ncol(I), dimnames = list(colnames(I), colnames(I)))
  weights[rownames(I), ] <- replace(I, is.na(I), 0)
  diag(weights) <- 0
  edges <- weights >= threshold & row(weights) != col(weights)
  either_way <- edges | t(edges)
  linked <- rowSums(either_way) > 0
  if (!any(linked)) return("no variable has an edge")
  score <- colSums(weights)[linked]
  degree <- rowSums(if (directed) edges else either_way)[linked]
  if (is.null(min.degree)) min.degree <- 2 - directed
  list(signal.vars = names(score)[degree >= min.degree & score >= quantile(score, q.signal)],
       imp.score = sort(score), degree = degree)
}
