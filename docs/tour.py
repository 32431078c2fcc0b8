"""The three selectors on Boston's housing data. R gives the same numbers for these seeds."""

import fs_port as fs

boston = fs.datasets.boston_housing()

print(fs.fs_unsupervised(boston.drop(columns="chas"), method="mad", threshold=1), end="\n\n")

mars = fs.fs_mars(boston, "medv", seed=1)
print(mars, mars.scores[mars.selected].round(1).to_string(), sep="\n", end="\n\n")

fs.set_seed(1)
print(fs.importance(fs.uvarpro(boston)).head())
