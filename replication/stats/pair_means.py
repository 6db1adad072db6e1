"""See label_sums."""

from replication.stats.label_sums import (
    PairDistances,
    above_median_of_others,
    gap_test,
    label_pair_means,
    same_label_sums,
)

__all__ = [
    "PairDistances",
    "above_median_of_others",
    "gap_test",
    "label_pair_means",
    "same_label_sums",
]
