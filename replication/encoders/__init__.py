"""Running transformer models on lines of text, for word vectors and for attention.

A user holds an `encoder.Encoder`, which gives `vectors.Vectors` and `diagrams.Diagrams`. Those ask
`vector_cache` and `diagram_cache`, and only what the cache lacks goes to `model.Model.run`.

That loads an `engine.Engine`, which rests on `loaders`, `batches` and `forward`. These four import
torch, which takes seconds, so they are imported no sooner.
"""
