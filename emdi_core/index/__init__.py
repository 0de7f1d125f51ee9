"""Period sums to the load and the demand index (Algorithm 1)."""
