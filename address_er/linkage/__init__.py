"""Table jobs: keys, candidates, decisions, groups, and what changed since the last run."""
