# Stand-ins for featR's two selectors, over stats and caret. They serve where featR is not
# installed, and parity_tests/test_drivers.py holds them to featR's recorded answers.

SPREADS <- list(variance = var, mad = mad, iqr = IQR, range = function(v) max(v) - min(v))

column_score <- function(column, method, na_rm) {
  present <- as.double(column[!is.na(column)])
  if (method == "n_unique") return(length(unique(present)))
  if (method == "missing_prop") return(sum(is.na(column)) / length(column))
  undefined <- length(present) == 0 || (anyNA(column) && !na_rm)
  if (undefined) NA_real_ else SPREADS[[method]](present)
}

fs_unsupervised <- function(data, method = "variance", threshold = 0, direction = "above",
                            action = "keep", include_equal = FALSE, na_rm = TRUE, ...) {
  default_rule <- missing(threshold) && missing(direction) && missing(action)
  method <- match.arg(method, c(names(SPREADS), "missing_prop", "n_unique"))
  above <- match.arg(direction, c("above", "below")) == "above"
  keep <- match.arg(action, c("keep", "remove")) == "keep"
  if (is.matrix(data)) data <- as.data.frame(data)
  stopifnot(is.finite(threshold), threshold >= 0, nzchar(names(data)), vapply(data, is.numeric, NA))

  scores <- vapply(data, column_score, 0, method, na_rm)
  beyond <- if (above) scores > threshold else scores < threshold
  mask <- !is.na(scores) & (beyond | (include_equal & scores == threshold)) == keep
  if (method == "missing_prop" && default_rule) warning("the default rule keeps the gaps")
  if (anyNA(scores)) warning("some scores are undefined")
  if (!any(mask)) warning("nothing is selected")
  list(selected = names(data)[mask], scores = scores,
       details = list(mask = mask, n_features = length(scores)))
}

# With a seed, each stage of fs_mars starts from it afresh and leaves the caller's stream alone.
stage <- function(seed, code) if (is.null(seed)) code else withr::with_seed(seed, code)

usable_rows <- function(data, target, sample_size, seed) {
  y <- data[[target]]
  if (!is.numeric(y)) {
    stopifnot(is.factor(y) || is.character(y))
    data[[target]] <- as.factor(y)
    levels(data[[target]]) <- make.names(levels(data[[target]]), unique = TRUE)
  }
  rows <- which(complete.cases(data))
  if (length(rows) > sample_size) rows <- rows[stage(seed, sample.int(length(rows), sample_size))]
  data <- data[rows, , drop = FALSE]
  if (!is.numeric(y)) data[[target]] <- droplevels(data[[target]])
  stopifnot(nrow(data) >= 2, !vapply(data, function(column) any(is.infinite(column)), NA))
  data
}

# A column at a time, since nearZeroVar rounds the numbers of a frame that also holds a factor.
screened_out <- function(x, corr_cut, remove_nzv) {
  is_flat <- function(name) length(caret::nearZeroVar(x[name])) > 0
  nzv <- if (remove_nzv) Filter(is_flat, names(x)) else character()
  varying <- Filter(function(v) is.numeric(v) && any(v != v[1]), x[setdiff(names(x), nzv)])
  corr <- if (corr_cut > 0 && length(varying) > 1) {
    caret::findCorrelation(cor(varying, use = "pairwise.complete.obs"), corr_cut)
  }
  list(nzv = nzv, corr = names(varying)[corr])
}

TASKS <- list(
  numbers = list(metric = "RMSE", summary = caret::defaultSummary),
  two_classes = list(metric = "ROC", summary = caret::twoClassSummary),
  more_classes = list(metric = "Accuracy", summary = caret::multiClassSummary)
)

tuned_model <- function(train, target, grid, tuneLength, number, repeats, seed) {
  suppressPackageStartupMessages(library(earth))
  classes <- nlevels(train[[target]])
  task <- TASKS[[min(max(classes, 1), 3)]]
  draws <- c(rep(if (is.null(grid)) tuneLength else nrow(grid), number * repeats), 1)
  control <- caret::trainControl(
    "repeatedcv", number, repeats,
    search = if (is.null(grid)) "random" else "grid",
    seeds = if (!is.null(seed)) stage(seed, lapply(draws, sample.int, n = 1e6)),
    sampling = if (classes > 0) "up", classProbs = classes > 0,
    summaryFunction = task$summary, returnResamp = "all"
  )
  stage(seed, caret::train(
    as.formula(call("~", as.name(target), quote(.))), train,
    method = "earth", preProcess = c("center", "scale"), metric = task$metric,
    trControl = control, tuneGrid = grid, tuneLength = tuneLength
  ))
}

# Design columns are traced to their predictors by position, never by name.
predictor_scores <- function(model, x) {
  fit <- model$finalModel
  if (length(fit$selected.terms) == 1) return(list(selected = character(), scores = NULL))
  owner <- attr(model.matrix(~., x), "assign")[-1]
  stopifnot(length(owner) == ncol(fit$dirs))
  listed <- unclass(earth::evimp(fit))
  credit <- split(listed[, "gcv"] * listed[, "used"], factor(owner[listed[, "col"]], seq_along(x)))
  used <- seq_along(x) %in% owner[listed[listed[, "used"] == 1, "col"]]
  scores <- setNames(numeric(ncol(x)), names(x))
  scores[used] <- vapply(credit[used], max, 0)
  list(selected = names(sort(-scores[used])), scores = scores)
}

curve_areas <- function(probability, positive) {
  if (all(positive) || !any(positive)) return(list(ROC_AUC = NA_real_))
  margins <- outer(probability[positive], probability[!positive], "-")
  list(ROC_AUC = mean(sign(margins) + 1) / 2,
       PR_AUC = PRROC::pr.curve(probability[positive], probability[!positive])$auc.integral)
}

held_out <- function(model, test, truth) {
  predicted <- predict(model, test)
  if (is.numeric(truth)) {
    predicted <- as.vector(predicted)
    metrics <- list(RMSE = caret::RMSE(predicted, truth), MAE = caret::MAE(predicted, truth),
                    R2 = cor(predicted, truth)^2)
    return(list(predictions = predicted, metrics = metrics))
  }
  counts <- table(predicted, truth)
  metrics <- setNames(e1071::classAgreement(counts)[c("diag", "kappa")], c("Accuracy", "Kappa"))
  if (nlevels(truth) == 2) {
    first <- predict(model, test, type = "prob")[[1]]
    metrics <- c(metrics, curve_areas(first, as.integer(truth) == 1))
  }
  list(predictions = predicted, metrics = metrics, confusion_matrix = counts)
}

fs_mars <- function(data, target, train_ratio = 0.8, degree = 1:3, nprune = c(5, 10, 15),
                    tuneLength = 10, search = "grid", number = 5, repeats = 3,
                    sample_size = 10000, corr_cut = 0.95, remove_nzv = TRUE, seed = NULL, ...) {
  stopifnot(
    target %in% names(data), nzchar(names(data)), !duplicated(names(data)),
    train_ratio > 0, train_ratio < 1, degree >= 1, nprune >= 2, tuneLength >= 1,
    search %in% c("grid", "random"), number >= 2, repeats >= 1, corr_cut >= 0, corr_cut <= 1
  )
  data <- usable_rows(data, target, sample_size, seed)
  y <- data[[target]]
  rows <- stage(seed, caret::createDataPartition(y, p = train_ratio))[[1]]
  stopifnot(length(rows) < length(y), is.numeric(y) || (nlevels(y) > 1 && all(table(y[rows]) > 1)))

  candidates <- setdiff(names(data), target)
  removed <- screened_out(data[rows, candidates, drop = FALSE], corr_cut, remove_nzv)
  kept <- setdiff(candidates, unlist(removed))
  stopifnot(length(kept) > 0)
  train <- data[rows, c(kept, target)]
  choices <- list(nprune = sort(unique(nprune)), degree = sort(unique(degree)))
  grid <- if (search == "grid") expand.grid(choices)
  model <- tuned_model(train, target, grid, tuneLength, number, repeats, seed)

  c(predictor_scores(model, train[kept]), list(
    task = if (is.numeric(y)) "regression" else "classification",
    model = model,
    details = c(held_out(model, data[-rows, ], y[-rows]), list(
      train_index = rows, test_data = data[-rows, ], removed_predictors = removed,
      n_features = length(kept)
    ))
  ))
}
