"""The checks of scripts/lint. Each takes the tree, and yields a finding for whatever is wrong in it."""
