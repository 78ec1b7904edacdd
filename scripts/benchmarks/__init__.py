"""The jobs of scripts/bench.

A job is a module here with a one-line docstring, `PACKAGES` (the Debian packages of its peers) and
`measure(bench: Bench) -> Iterator[Row]`. Its scenes are in scenes/, and its own peers in baselines/.
"""
