"""Shape models and warps."""
