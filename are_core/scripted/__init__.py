"""Models that need no key: `oracle`, `idle` and `script:FILE`. To an episode they are providers like any other."""
