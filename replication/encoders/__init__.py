"""Running transformer models on lines of text, for word vectors and for attention.

`encoder.Encoder` is what a user holds. It asks `vector_cache` or `diagram_cache`, and only what
those lack is computed. So `engine`, `forward`, `batches` and `loaders`, which import torch and take
seconds to do so, are imported no sooner than that.
"""
