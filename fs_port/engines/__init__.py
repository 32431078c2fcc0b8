"""The algorithms: arrays in, arrays out, with no pandas, printing or global state."""
