"""Datasets, images and annotation files."""
