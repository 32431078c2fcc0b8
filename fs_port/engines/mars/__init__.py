"""Multivariate adaptive regression splines, as R's earth fits them."""
