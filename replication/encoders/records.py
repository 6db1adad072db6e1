"""What the engine records about its own results."""

from replication._storage.files import Strict


class CrossCheck(Strict):
    """The largest disagreement of our kernels with the reference libraries, on a random sample."""

    diagrams: int = 0
    diagram_error: float = 0
    distances: int = 0
    distance_error: float = 0

    def __add__(self, other: "CrossCheck") -> "CrossCheck":
        return CrossCheck(
            diagrams=self.diagrams + other.diagrams,
            diagram_error=max(self.diagram_error, other.diagram_error),
            distances=self.distances + other.distances,
            distance_error=max(self.distance_error, other.distance_error),
        )
