"""The choices in making an RDM."""

from typing import Literal

Centring = Literal["words", "concepts", "none"]
