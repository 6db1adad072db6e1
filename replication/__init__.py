"""Executable checks of two papers on colour words in multilingual encoders."""

__version__ = "0.1.0"
