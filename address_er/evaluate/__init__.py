"""Measuring methods on labelled pairs, and showing how a run went."""
