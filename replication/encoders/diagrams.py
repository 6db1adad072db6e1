"""`Diagrams`: each attention head's persistence diagrams for some lines, labelled by line."""

from replication.topology.diagrams import Diagrams

__all__ = ["Diagrams"]
