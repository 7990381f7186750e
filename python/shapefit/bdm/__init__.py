"""The Boosted Deformable Model."""
