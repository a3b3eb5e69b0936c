"""Scoring saved traces again, with another judge or other rules."""
