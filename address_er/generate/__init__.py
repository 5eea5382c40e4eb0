"""Labelled pairs of addresses."""
