"""The paper's baselines: chains of representations, each with a similarity."""
