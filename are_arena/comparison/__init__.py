"""Comparing the arms of one or more runs."""
