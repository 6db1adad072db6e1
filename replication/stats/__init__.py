"""Statistics on arrays and labels: effect sizes, permutation tests, the bootstrap, and ABX."""
