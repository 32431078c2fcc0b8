"""The two-class lasso, with the iteration and the cross-validation of R's glmnet."""
