# Record an R call with its data and result, so that fs_port.parity.replay() can check the Python
# port against it with no R. Needs only the package whose function is recorded.
#
#   source("record.R")
#   record_case(fs_mars(df, "y", seed = 1), "mars.json")
#   record_case(get.beta.entropy(uvarpro(df, ntree = 20)), "beta.json", set_seed = 42)
#
# call       A call to fs_unsupervised, fs_mars, earth(x, y), uvarpro, cv.glmnet, clusterpro,
#            sdependent, or get.beta.entropy(uvarpro(...)).
# path       The JSON file to write. It holds the data.
# set_seed   Given to set.seed() just before the call. Your own random state is put back.
# newdata    Rows to predict, for fs_mars, earth and uvarpro.
# max_rows   Keep only this many rows of each bulky field, such as the forest or the memberships.
# nudges     How often a MARS or lasso call is repeated after one-ulp changes, to find the fields
#            that rounding decides.
#
# fs_port.parity.compare_with_r() reads R's results with this same code.

record_case <- local({
  packages <- list(
    fs_unsupervised = "featR", fs_mars = c("featR", "caret", "earth"), earth = "earth",
    uvarpro = c("varPro", "randomForestSRC"), cv.glmnet = "glmnet", sdependent = "varPro",
    get.beta.entropy = c("varPro", "randomForestSRC", "glmnet"),
    clusterpro = c("varPro", "randomForestSRC", "glmnet")
  )
  bulky <- c("resamples", "fitted", "x", "forest", "rules", "comp", "oob", "rebuilt", "points")

  # Running a call ---------------------------------------------------------------------------------
  # A job is list(fun, data, y, newdata, args, uvarpro_args, set_seed). `from` is the environment
  # that holds the functions: a package's namespace, or stand-ins of the same names.

  # R's NULL as a result. A field that is NULL itself was not observed, and is left out.
  none <- structure(list(), class = "none")
  or_none <- function(value) if (is.null(value)) none else value
  refusal <- function(error) structure(list(message = conditionMessage(error)), class = "refusal")
  attempt <- function(value) tryCatch(value, error = refusal)
  refused <- function(value) inherits(value, "refusal")

  with_seed <- function(seed, value) {
    if (is.null(seed)) return(value)
    before <- get0(".Random.seed", globalenv(), inherits = FALSE)
    on.exit(if (is.null(before)) rm(".Random.seed", envir = globalenv())
            else assign(".Random.seed", before, globalenv()))
    set.seed(seed)
    value
  }

  # The inputs go in by name: R would otherwise turn all their values into the text of the call.
  invoke <- function(from, name, inputs, args = list()) {
    f <- get0(name, from, inherits = FALSE)
    if (is.null(f)) return(NULL)
    # varPro 0.0.75 forks by default, and its workers ignore set.seed.
    if ("papply" %in% names(formals(f))) args$papply <- lapply
    do.call(f, c(lapply(names(inputs), as.name), args), envir = list2env(inputs))
  }

  # varPro ignores the value of `seed`. The port reads it as set.seed(seed), and so does a case.
  invoke_seeded <- function(from, name, inputs, args) {
    with_seed(args[["seed"]], invoke(from, name, inputs, args[names(args) != "seed"]))
  }

  run <- function(job, from) {
    data <- job$data
    switch(job$fun,
      fs_unsupervised = , fs_mars = invoke(from, job$fun, list(data = data), job$args),
      earth = {
        library(earth) # it finds its coding of a factor response on the search path
        y <- if (ncol(job$y) == 1) job$y[[1]] else as.matrix(job$y)
        if (is.character(job$args[["glm"]])) job$args$glm <- list(family = job$args$glm)
        invoke(from, job$fun, list(x = data, y = y), job$args)
      },
      cv.glmnet = invoke_seeded(from, job$fun, list(x = as.matrix(data), y = job$y[[1]]), job$args),
      uvarpro = , clusterpro = invoke_seeded(from, job$fun, list(data = data), job$args),
      sdependent = invoke(from, job$fun, list(I = as.matrix(data)), c(job$args, plot = FALSE)),
      get.beta.entropy = {
        o <- invoke_seeded(from, "uvarpro", list(data = data), job$uvarpro_args)
        list(o = o, beta = invoke_seeded(from, job$fun, list(o = o), job$args))
      }
    )
  }

  observe <- function(job, from) {
    warned <- character()
    note <- function(w) {
      warned <<- c(warned, conditionMessage(w))
      invokeRestart("muffleWarning")
    }
    with_seed(job$set_seed, {
      fit <- attempt(withCallingHandlers(suppressMessages(run(job, from)), warning = note))
      if (refused(fit)) return(list(refusal = fit))
      next_uniform <- if (!is.null(job$set_seed)) stats::runif(1)
      fields <- suppressWarnings(readers[[job$fun]](fit, job, from, unique(warned)))
      Filter(Negate(is.null), c(list(refusal = none), fields, list(next_uniform = next_uniform)))
    })
  }

  # Reading a result -------------------------------------------------------------------------------

  # A table's row names are compared, so they stay only where they carry meaning.
  rows <- function(table) if (!is.null(table)) `rownames<-`(as.matrix(table), NULL)
  cells <- function(table) if (!is.null(table)) unname(as.matrix(table))
  labelled <- function(values, labels) stats::setNames(as.numeric(values), labels)
  new_predictions <- function(model, job, as, ...) {
    if (!is.null(job$newdata)) attempt(unname(as(stats::predict(model, job$newdata, ...))))
  }

  read_unsupervised <- function(fit, job, from, warned) {
    list(
      n_features = fit$details$n_features, scores = fit$scores, mask = unname(fit$details$mask),
      selected = as.character(fit$selected), warnings = warned
    )
  }

  read_mars <- function(fit, job, from, warned) {
    details <- fit$details
    model <- fit$model
    final <- model$finalModel
    list(
      task = fit$task, train_index = as.vector(details$train_index),
      removed_nzv = as.character(details$removed_predictors$nzv),
      removed_corr = as.character(details$removed_predictors$corr),
      n_features = details$n_features, resamples = unname(model$control$index),
      results = rows(model$results), best_tune = unlist(model$bestTune[c("nprune", "degree")]),
      dirs = cells(final$dirs[final$selected.terms, , drop = FALSE]),
      cuts = cells(final$cuts[final$selected.terms, , drop = FALSE]),
      coefficients = unname(final$coefficients[, 1]),
      scores = or_none(fit$scores), selected = as.character(fit$selected),
      probabilities = if (is.factor(details$predictions) && !is.null(details$test_data)) {
        rows(stats::predict(model, details$test_data, type = "prob"))
      },
      predictions = unname(drop(details$predictions)), metrics = unlist(details$metrics),
      confusion_matrix = or_none(cells(unclass(details$confusion_matrix))),
      new_predictions = new_predictions(model, job, drop), warnings = warned
    )
  }

  read_earth <- function(fit, job, from, warned) {
    ranking <- unclass(earth::evimp(fit, trim = FALSE))
    list(
      dirs = cells(fit$dirs), cuts = cells(fit$cuts), termcond = fit$termcond,
      selected_terms = fit$selected.terms, gcv = fit$gcv, rss = fit$rss,
      coefficients = cells(fit$coefficients), fitted = cells(fit$fitted.values),
      glm_coefficients = cells(fit$glm.coefficients),
      evimp = rows(ranking[order(ranking[, "col"]), c("nsubsets", "gcv", "rss"), drop = FALSE]),
      new_predictions = new_predictions(fit, job, as.matrix, type = "response"), warnings = warned
    )
  }

  read_uvarpro <- function(fit, job, from, warned) {
    summarise <- function(name, ..., as = identity) {
      attempt(as(invoke(from, name, list(o = fit), list(...))))
    }
    by_variable <- function(table) if (!is.null(table)) labelled(table$z, table$variable)
    members <- unlist(unname(fit$entropy), recursive = FALSE)
    nodes <- fit$rf$forest$nativeArray
    c(
      list(
        xvar_names = fit$xvar.names, x = cells(fit$x), nodesize = fit$rf$nodesize,
        forest = cells(nodes[c("treeID", "nodeID", "nodeSZ", "parmID", "contPT")]),
        n_rules = nrow(fit$results),
        rules = cells(fit$results[c("tree", "branch", "variable", "n.oob", "imp")]),
        rules_per_variable = labelled(lengths(fit$entropy), as.character(names(fit$entropy))),
        comp = lapply(members, `[[`, 1), oob = lapply(members, `[[`, 2),
        importance = summarise("importance"), topvars = summarise("get.topvars"),
        vimp = summarise("get.vimp"), vimp_all = summarise("get.vimp", pretty = FALSE),
        orgvimp = summarise("get.orgvimp", as = by_variable),
        orgvimp_all = summarise("get.orgvimp", pretty = FALSE)
      ),
      if (startsWith("auto", c(job$args$method, "auto")[1])) read_reconstruction(fit, job, from)
    )
  }

  read_reconstruction <- function(fit, job, from) {
    predicted <- function(...) invoke(from, "predict.uvarpro", list(o = fit, ...))
    rebuilt <- attempt(predicted())
    if (refused(rebuilt)) return(list(rebuilt = rebuilt))
    list(
      rebuilt = cells(rebuilt), mse = attr(rebuilt, "mse", exact = TRUE),
      mse_all = attr(rebuilt, "mse.all"),
      new_predictions = if (!is.null(job$newdata)) attempt(cells(predicted(new = job$newdata)))
    )
  }

  read_lasso <- function(fit, job, from, warned) {
    slopes <- function(s) as.vector(stats::coef(fit, s = s))
    list(
      lambda = fit$lambda, nzero = unname(fit$nzero), cvm = unname(fit$cvm),
      cvsd = unname(fit$cvsd), lambda_min = fit$lambda.min, lambda_1se = fit$lambda.1se,
      coef_min = slopes("lambda.min"), coef_1se = slopes("lambda.1se"), warnings = warned
    )
  }

  read_beta <- function(fit, job, from, warned) {
    list(xvar_names = fit$o$xvar.names, beta = or_none(fit$beta))
  }

  read_dependence <- function(fit, job, from, warned) {
    # A graph without edges comes back as a sentence.
    if (is.character(fit)) return(list(degree = none, imp_score = none, signal_vars = none))
    list(
      degree = fit$degree, imp_score = fit$imp.score, signal_vars = as.character(fit$signal.vars)
    )
  }

  read_clusters <- function(fit, job, from, warned) {
    panels <- lapply(Filter(NROW, unname(fit$x)), cells)
    stacked <- function(part) or_none(do.call(rbind, lapply(panels, part)))
    list(
      importance = or_none(unname(fit$importance)), n_points = vapply(unname(fit$x), NROW, 1),
      first_points = stacked(function(points) cells(utils::head(points, 12))),
      point_means = stacked(colMeans), points = stacked(identity)
    )
  }

  readers <- list(
    fs_unsupervised = read_unsupervised, fs_mars = read_mars, earth = read_earth,
    uvarpro = read_uvarpro, cv.glmnet = read_lasso, get.beta.entropy = read_beta,
    sdependent = read_dependence, clusterpro = read_clusters
  )

  # Finding what rounding decides ------------------------------------------------------------------

  # Each distinct double moves by one ulp or stays, so that equal values remain equal.
  nudge <- function(x) {
    if (!is.double(x) || is.object(x)) return(x)
    distinct <- unique(x[is.finite(x)])
    steps <- sample(-1:1, length(distinct), replace = TRUE) * 2^(floor(log2(abs(distinct))) - 52)
    ifelse(is.finite(x), (distinct + steps)[match(x, distinct)], x)
  }

  # What nudge() cannot reach from outside, as code to run first in a package's function. caret's
  # scaling factors reach integers and dummies, the logistic fits' unit weights reach classes that
  # are equally likely on paper, and glmnet's columns leave the forest before them as it is.
  tracers <- list(
    caret = list(
      predict.preProcess = quote(object$std <- object$std * near_one(length(object$std)))
    ),
    stats = list(glm.fit = quote(weights <- near_one(NROW(y)))),
    glmnet = list(glmnet = quote({
      varies <- apply(x, 2, function(column) any(column != column[1]))
      x[, varies] <- x[, varies] * near_one(nrow(x) * sum(varies))
    }))
  )

  with_tracers <- function(traced, factors, value) {
    if (!length(traced)) return(value)
    name <- names(tracers[[traced[1]]])
    near_one <- function(n) rep_len(factors, n)
    tracer <- do.call(substitute, list(tracers[[traced[1]]][[1]], list(near_one = near_one)))
    where <- asNamespace(traced[1])
    suppressMessages(trace(name, tracer, where = where, print = FALSE))
    on.exit(suppressMessages(untrace(name, where = where)))
    with_tracers(traced[-1], factors, value)
  }

  observe_nudged <- function(job, from, trial) {
    if (job$fun != "earth" && (job$fun != "fs_mars" || trial %% 2 == 0)) {
      traced <- c(if (job$fun == "fs_mars") "caret" else "glmnet", "stats")
      factors <- with_seed(trial, 1 + sample(-1:1, 997, replace = TRUE) * 2^-52)
      return(with_tracers(traced, factors, observe(job, from)))
    }
    input <- if (job$fun == "earth" && trial %% 3 == 0) "y" else "data"
    free <- !names(job[[input]]) %in% job$args[["target"]]
    job[[input]][free] <- with_seed(trial, lapply(job[[input]][free], nudge))
    observe(job, from)
  }

  # Smaller moves are not worth their room in a case: a comparison would allow them anyway.
  has_moved <- function(before, after) {
    if (!is.numeric(before) || !is.numeric(after)) return(!identical(before, after))
    if (length(before) != length(after) || any(is.na(before) != is.na(after))) return(TRUE)
    any(before != after & abs(before - after) > 1e-12 * max(abs(before[is.finite(before)]), 0),
      na.rm = TRUE
    )
  }

  # For each refit after one-ulp changes, the fields that moved.
  nudged_results <- function(job, from, result, nudges) {
    steady <- job$fun %in% c("fs_unsupervised", "uvarpro", "sdependent") || refused(result$refusal)
    trials <- lapply(seq_len(if (steady) 0 else nudges), function(trial) {
      other <- observe_nudged(job, from, trial)
      if (!refused(other$refusal)) other[unlist(Map(has_moved, result[names(other)], other))]
    })
    unique(Filter(length, trials))
  }

  # Writing JSON -----------------------------------------------------------------------------------

  json_text <- function(x) {
    text <- gsub('(["\\\\])', "\\\\\\1", enc2utf8(as.character(x)))
    if (any(grepl("[[:cntrl:]]", text))) {
      for (code in 1:31) text <- gsub(intToUtf8(code), sprintf("\\u%04x", code), text, fixed = TRUE)
    }
    ifelse(is.na(x), "null", paste0('"', text, '"'))
  }

  # Seventeen digits name a double exactly. What JSON has no number for is written as text.
  json_numbers <- function(x) {
    x <- as.double(x)
    text <- sprintf("%.17g", x)
    text[text == "-0"] <- "-0.0"
    text[!is.finite(x)] <- paste0('"', text[!is.finite(x)], '"')
    text
  }

  json_array <- function(items, gap = ",") paste0("[", paste(items, collapse = gap), "]")
  json_texts <- function(x) if (!is.null(x)) json_array(json_text(x))
  json_object <- function(items, gap = ",") {
    items <- unlist(items)
    paste0("{", paste(json_text(names(items)), items, sep = ":", collapse = gap), "}")
  }
  json_typed <- function(type, ...) json_object(list(type = json_text(type), ...))

  json_value <- function(x) {
    if (inherits(x, "none")) return("null")
    if (refused(x)) return(json_typed("refusal", message = json_text(x$message)))
    if (is.data.frame(x) || is.matrix(x)) return(json_table(as.matrix(x)))
    if (is.list(x)) {
      sets <- vapply(x, function(rows) json_array(as.integer(rows)), "")
      return(json_typed("sets", values = json_array(sets)))
    }
    if (is.character(x) || is.factor(x)) return(json_typed("text", values = json_texts(x)))
    json_typed("numbers", names = json_texts(names(x)), values = json_array(json_numbers(x)))
  }

  json_table <- function(x) {
    lines <- do.call(paste, c(unname(split(json_numbers(x), col(x))), sep = ","))
    json_typed("table",
      index = json_texts(rownames(x)), columns = json_texts(colnames(x)),
      values = json_array(sprintf("[%s]", lines))
    )
  }

  json_result <- function(result) json_object(lapply(result, json_value), ",\n")

  json_args <- function(args) {
    json_object(lapply(args, function(x) {
      if (is.null(x)) return("null")
      if (is.list(x) && !is.null(names(x))) return(json_args(x))
      if (!is.atomic(x) || anyNA(x) || any(is.infinite(x))) {
        stop("Only arguments that are finite numbers, text or TRUE/FALSE can be recorded.")
      }
      items <- switch(mode(x), numeric = json_numbers(x), logical = tolower(x), json_text(x))
      if (length(x) == 1) items else json_array(items)
    }))
  }

  column_type <- function(x, name) {
    classes <- c(ordered = "ordered", factor = "factor", date = "Date", datetime = "POSIXct")
    if (inherits(x, classes)) return(names(classes)[inherits(x, classes, which = TRUE) > 0][1])
    plain <- !is.object(x) && is.null(dim(x))
    if (plain && typeof(x) %in% c("double", "integer", "logical", "character")) return(typeof(x))
    stop("Column '", name, "' cannot be recorded. Make it numbers, text, a factor or dates.")
  }

  json_data <- function(data, row_names = NULL) {
    if (is.null(data)) return(NULL)
    column <- function(x, name) {
      values <- if (is.character(x)) json_text(x) else json_numbers(x)
      json_object(list(
        name = json_text(name), type = json_text(column_type(x, name)),
        levels = json_texts(levels(x)), values = json_array(values)
      ))
    }
    json_object(list(
      n_rows = nrow(data), row_names = json_texts(row_names),
      columns = json_array(unlist(Map(column, data, names(data))), ",\n")
    ))
  }

  json_job_data <- function(job) {
    json_data(job$data, if (job$fun == "sdependent") rownames(job$data))
  }

  # Recording --------------------------------------------------------------------------------------

  installed_versions <- function(names) {
    versions <- vapply(names, function(name) as.character(utils::packageVersion(name)), "")
    c(versions, R = as.character(getRversion()))
  }

  oracle_kind <- function(package) {
    declared <- utils::packageDescription(package)[["Config/fs_port/oracle"]]
    if (is.null(declared)) "original" else declared
  }

  first_rows <- function(value, n) {
    if (NROW(value) <= n) return(value)
    if (is.matrix(value)) value[seq_len(n), , drop = FALSE] else value[seq_len(n)]
  }

  # `data` is the JSON of the job's data, or of the path to a file that holds it.
  write_case <- function(job, r_code, path, data, max_rows, nudges) {
    used <- packages[[job$fun]]
    from <- asNamespace(used[1])
    result <- observe(job, from)
    partial <- Filter(function(name) NROW(result[[name]]) > max_rows, bulky)
    written <- function(fields) {
      long <- intersect(partial, names(fields))
      json_result(replace(fields, long, lapply(fields[long], first_rows, max_rows)))
    }
    nudged <- vapply(nudged_results(job, from, result, nudges), written, "")
    oracle <- list(
      kind = json_text(oracle_kind(used[1])),
      versions = json_object(lapply(installed_versions(used), json_text)),
      english_order = tolower(identical(sort(c("B", "a")), c("a", "B")))
    )
    text <- json_object(gap = ",\n", list(
      format = '"fs_port case"', version = 1, `function` = json_text(job$fun),
      r_code = json_text(r_code), oracle = json_object(oracle),
      set_seed = if (is.null(job$set_seed)) "null" else json_numbers(job$set_seed),
      args = json_args(job$args),
      uvarpro_args = if (length(job$uvarpro_args)) json_args(job$uvarpro_args),
      data = data, y = json_data(job$y), newdata = json_data(job$newdata),
      result = written(result), partial = json_texts(partial), nudged = json_array(nudged, ",\n")
    ))
    writeLines(enc2utf8(text), path, useBytes = TRUE)
    invisible(path)
  }

  as_frame <- function(x, prefix) {
    if (is.null(x) || is.data.frame(x)) return(if (!is.null(x)) as.data.frame(x))
    if (is.null(dim(x))) return(stats::setNames(data.frame(unname(x)), prefix))
    if (is.null(colnames(x))) colnames(x) <- paste0(prefix, seq_len(ncol(x)))
    as.data.frame(as.matrix(x))
  }

  job_of <- function(call, env) {
    fun <- if (is.call(call)) utils::tail(as.character(call[[1]]), 1) else ""
    if (!fun %in% names(packages)) {
      stop("Write the call itself, to one of: ", toString(names(packages)), ".", call. = FALSE)
    }
    f <- get(if (fun == "earth") "earth.default" else fun, asNamespace(packages[[fun]][1]))
    given <- as.list(match.call(f, call, envir = env))[-1]
    first <- names(formals(f))[1]
    args <- lapply(given[setdiff(names(given), c(first, "papply", "plot", "output"))], eval, env)
    if (fun == "get.beta.entropy") {
      forest <- given[[first]]
      if (!is.call(forest) || !"uvarpro" %in% as.character(forest[[1]])) {
        stop("Write get.beta.entropy(uvarpro(data, ...), ...): the port refits.", call. = FALSE)
      }
      inner <- job_of(forest, env)
      return(list(fun = fun, data = inner$data, args = args, uvarpro_args = inner$args))
    }
    data <- eval(given[[first]], env)
    if (is.null(data) || inherits(data, "formula")) {
      stop("Give the data first, without a formula, as in earth(x, y).", call. = FALSE)
    }
    prefix <- switch(fun, earth = "x", uvarpro = , clusterpro = "X", "V")
    y <- as_frame(args[["y"]], "y")
    if (fun == "earth" && identical(args$glm$family, stats::binomial)) args$glm$family <- "binomial"
    list(fun = fun, data = as_frame(data, prefix), y = y, args = args[names(args) != "y"])
  }

  function(call, path, set_seed = 1, newdata = NULL, max_rows = Inf, nudges = 10) {
    if (!identical(RNGkind(), c("Mersenne-Twister", "Inversion", "Rejection"))) {
      stop('The port has R\'s default generators only: RNGkind("default", "default", "default").')
    }
    call <- substitute(call)
    job <- job_of(call, parent.frame())
    job[c("set_seed", "newdata")] <- list(set_seed, as_frame(newdata, "V"))
    json_args(c(job$args, job$uvarpro_args)) # refuses what cannot be written before the long run
    data <- json_job_data(job)
    write_case(job, deparse1(call), path, data, max_rows, nudges)
  }
})
