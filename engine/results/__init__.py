"""The results format: rows, provenance, and the files that hold them."""
