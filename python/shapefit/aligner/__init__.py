"""The Aligner: learned steps on warped HOG blocks, found by an LPSM and judged by a BDM."""
