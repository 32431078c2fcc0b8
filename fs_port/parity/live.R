# What compare_with_r() asks of R. These functions see the inner ones of record.R.

sourced <- new.env()

# The package's namespace, or the environment that the stand-in files fill.
functions_for <- function(fun, files) {
  if (is.null(files)) return(asNamespace(packages[[fun]][1]))
  key <- paste(tools::md5sum(files), collapse = "")
  if (is.null(sourced[[key]])) {
    from <- new.env(parent = globalenv())
    for (file in files) source(file, from, encoding = "UTF-8")
    sourced[[key]] <- from
  }
  sourced[[key]]
}

describe_oracle <- function(fun, files) {
  used <- packages[[fun]]
  if (!is.null(files)) used <- setdiff(used, c("featR", "varPro"))
  # Without these, featR leaves out measures and tunes two classes on another one.
  needed <- c(used, if (fun == "fs_mars") c("pROC", "PRROC", "MLmetrics"))
  missing <- Filter(function(name) !nzchar(system.file(package = name)), needed)
  if (length(missing)) return(list(missing = missing))
  list(
    missing = NULL, versions = installed_versions(used),
    kind = if (is.null(files)) oracle_kind(used[1]),
    defined = exists(fun, functions_for(fun, files), inherits = FALSE)
  )
}

answer <- function(job, files, given, trial) {
  from <- functions_for(job$fun, files)
  if (!is.null(files)) list2env(given, from)
  json_result(if (trial == 0) observe(job, from) else observe_nudged(job, from, trial))
}

record <- function(job, r_code, path, data_file, max_rows, nudges) {
  data <- if (is.null(data_file)) json_job_data(job) else json_text(data_file)
  write_case(job, r_code, path, data, max_rows, nudges)
}
