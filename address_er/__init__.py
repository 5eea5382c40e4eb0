"""Decide whether English-language addresses name the same building."""
