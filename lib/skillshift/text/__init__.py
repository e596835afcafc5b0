"""Encoders and embeddings, for `ingest` and `automation`."""
