"""The bundled papers, a folder each. They are found through the same entry points as any other."""
