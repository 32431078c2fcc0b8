"""R's own semantics, once: random stream, sums, text order, names, factors and frames."""
