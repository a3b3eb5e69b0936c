"""Estimators and tests. They work on arrays, and know nothing of runs."""
