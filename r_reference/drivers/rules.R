# Stand-ins for uvarpro and its summaries. The forest is randomForestSRC's own. Which leaves become
# rules is drawn inside varPro's compiled code, so that choice comes from the port, in `port_rules`;
# each leaf's variables, rows and scores are worked out here from R's trees.

is_nominal <- function(column) is.factor(column) || is.character(column)

indicators <- function(column, levels, name) {
  if (length(levels) <= 2) return(setNames(list(match(column, levels) - 1), name))
  setNames(lapply(levels, function(level) +(column == level)), paste0(name, levels))
}

# The columns of `data` as numbers, coded by the levels of `like`, and where each one came from.
encoded <- function(data, like = data) {
  nominal <- vapply(like, is_nominal, NA)
  levels <- lapply(lapply(like[nominal], as.factor), levels)
  blocks <- Map(indicators, data[nominal], levels, names(levels))
  list(x = data.frame(c(lapply(data[!nominal], as.double), do.call(c, unname(blocks)))),
       owner = c(which(!nominal), rep(which(nominal), lengths(blocks))))
}

default_nodesize <- function(n, p) {
  if (package_version(varpro_version) >= "2.0.0") return(max(n / 10, if (n >= 100) 20))
  if (n > 300) max(40, n / 50) else if (p > n) 2 else min(n / 4, 20)
}

grown_forest <- function(x, method, ntree, nodesize, options) {
  p <- ncol(x)
  names(x) <- paste0("x", seq_len(p))
  responses <- setNames(x, paste0("y", seq_len(p)))
  setup <- switch(method,
    auto = list(formula = randomForestSRC::get.mv.formula(names(responses)),
                data = cbind(responses, x)),
    unsupv = list(data = x, ytry = min(ceiling(sqrt(p)), p - 1)),
    rnd = list(formula = y ~ ., data = cbind(y = rnorm(nrow(x)), x), splitrule = "random")
  )
  if (is.null(nodesize)) nodesize <- default_nodesize(nrow(x), p + (method == "rnd"))
  fixed <- list(ntree = ntree, nodesize = nodesize, perf.type = "none", membership = TRUE)
  do.call(randomForestSRC::rfsrc, modifyList(setup, modifyList(options, fixed)))
}

# The conditions that lead to a leaf. Nodes stand in pre-order, with their right child's row.
path_to <- function(nodes, leaf) {
  goal <- which(nodes$parmID == 0 & nodes$nodeID == leaf)
  steps <- 1
  while ((at <- steps[length(steps)]) != goal) {
    steps <- c(steps, if (goal < nodes$brnodeID[at]) at + 1 else nodes$brnodeID[at])
  }
  splits <- head(steps, -1)
  list(variable = nodes$parmID[splits], cut = nodes$contPT[splits], left = diff(steps) == 1)
}

leaf_rules <- function(rf, x, tree, leaf) {
  nodes <- rf$forest$nativeArray
  path <- path_to(lapply(nodes, `[`, nodes$treeID == tree), leaf)
  rows <- which(rf$inbag[, tree] == 0)
  unmet <- (t(x[rows, path$variable, drop = FALSE]) <= path$cut) != path$left
  passing <- function(steps) rows[colSums(unmet[steps, , drop = FALSE]) == 0]
  oob <- passing(TRUE)
  lapply(unique(path$variable), function(variable) {
    list(tree = tree, branch = leaf, variable = variable,
         comp = setdiff(passing(path$variable != variable), oob), oob = oob)
  })
}

spread_ratio <- function(xC, xO, ...) {
  spread <- function(rows) mean(sqrt(diag(var(rows))))
  (spread(xC) + spread(xO)) / (2 * spread(rbind(xC, xO)))
}

rule_score <- function(rule, scaled, entropy) {
  if (length(rule$comp) == 0) return(NA_real_)
  columns <- union(rule$variable, seq_len(ncol(scaled)))
  entropy(scaled[rule$comp, columns, drop = FALSE], scaled[rule$oob, columns, drop = FALSE],
          compMembership = rule$comp, oobMembership = rule$oob)[[1]]
}

uvarpro <- function(data, method = "auto", ntree = 200, nodesize = NULL, max.rules.tree = NULL,
                    max.tree = NULL, verbose = FALSE, entropy = spread_ratio, ...) {
  method <- match.arg(method, c("auto", "unsupv", "rnd"))
  data <- droplevels(data.frame(na.omit(data)))
  coding <- encoded(data)
  x <- as.matrix(coding$x)
  stopifnot(is.finite(x))
  runif(1)  # varPro draws a seed that it never uses,
  rf <- grown_forest(coding$x, method, ntree, nodesize, list(...))
  runif(1)  # and one for its choice of leaves.
  stopifnot(any(rf$leaf.count > 1 & colSums(rf$inbag == 0) > 0))

  leaves <- unique(port_rules[c("tree", "branch")])
  rules <- do.call(c, Map(leaf_rules, list(rf), list(x), leaves$tree, leaves$branch))
  part <- function(name) lapply(rules, `[[`, name)
  deviation <- apply(x, 2, sd)
  scaled <- sweep(x, 2, replace(deviation, deviation < .Machine$double.eps, 1), "/")
  results <- data.frame(
    tree = unlist(part("tree")), branch = unlist(part("branch")),
    variable = unlist(part("variable")), n.oob = lengths(part("comp")),
    imp = vapply(rules, rule_score, 0, scaled, entropy)
  )
  scored <- results$n.oob > 0
  released <- factor(colnames(x), colnames(x))[results$variable[scored]]
  list(x = coding$x, xvar.names = colnames(x), xvar.org.names = names(data), rf = rf,
       results = results, data = data, owner = coding$owner,
       entropy = split(lapply(rules[scored], `[`, c("comp", "oob")), released, drop = TRUE))
}

importance <- function(o, cutoff = 0.79, trim = 0.1, ...) {
  rules <- o$results
  total <- function(v) tapply(v, rules[c("tree", "variable")], sum, na.rm = TRUE, default = 0)
  by_tree <- total(rules$n.oob * rules$imp) / pmax(total(rules$n.oob), 1)
  moments <- apply(by_tree, 2, function(v) {
    limits <- quantile(v, c(trim, 1 - trim))
    clipped <- pmin(pmax(v, limits[1]), limits[2])
    c(mean = mean(clipped), std = sd(clipped), z = mean(clipped) / sd(clipped))
  })
  table <- data.frame(t(moments), row.names = o$xvar.names[as.integer(colnames(by_tree))])
  table <- table[sort(rownames(table)), ]
  table[order(cutoff - table$z), ]
}

get.topvars <- function(o) rownames(importance(o))

get.vimp <- function(o, pretty = TRUE) {
  table <- importance(o)
  wanted <- if (pretty) rownames(table) else o$xvar.names
  z <- table$z[match(wanted, rownames(table))]
  setNames(replace(z, is.na(z), 0), wanted)
}

get.orgvimp <- function(o, pretty = TRUE) {
  table <- importance(o)
  owners <- o$xvar.org.names[o$owner[match(rownames(table), o$xvar.names)]]
  # Only where some column was encoded does a missing z count as 0.
  z <- if (any(vapply(o$data, is_nominal, NA))) get.vimp(o) else table$z
  best <- c(tapply(z, factor(owners, o$xvar.org.names), max, default = 0))
  if (!pretty) return(best)
  best <- best[names(best) %in% owners]
  data.frame(variable = names(best), z = best)[order(-best), ]
}

predict.uvarpro <- function(o, newdata = o$data) {
  stopifnot(o$rf$family == "regr+")
  x <- as.matrix(encoded(data.frame(newdata), like = o$data)$x)
  forest <- randomForestSRC::predict.rfsrc(o$rf, setNames(data.frame(x), o$rf$xvar.names))
  rebuilt <- randomForestSRC::get.mv.predicted(forest)
  errors <- colMeans((x - rebuilt)^2) / diag(var(x))
  errors[is.infinite(errors)] <- NA
  structure(rebuilt, mse = mean(errors, na.rm = TRUE), mse.all = errors)
}
