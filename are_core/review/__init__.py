"""Grading a recorded run against a rubric, with a judge model."""
