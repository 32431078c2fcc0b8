"""caret's side of fs_mars: split, filters, folds, resampled fits and their measures."""
