"""The models that featR and varPro stand on, under R's names: earth and cv.glmnet."""
