"""What the papers draw their figures with, and the plots that the report adds to them."""
