"""Building blocks for the HTML views and the plots."""
