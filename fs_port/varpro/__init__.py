"""The unsupervised side of varPro."""
