"""One score for each column of a matrix: the six of `fs_unsupervised`."""
