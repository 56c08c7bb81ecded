"""The exact searches, behind one seam. Each says which rules it serves."""
