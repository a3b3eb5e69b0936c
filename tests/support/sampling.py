"""Sharing a large sample among arms, where playing every case with every arm would take too long."""

import os

IS_EXHAUSTIVE = bool(os.environ.get("ARE_TEST_EXHAUSTIVE"))


def share_of(cases, arm, arms):
    """Return one arm's cases. Arms take turns, so each case is played once; under `make exhaustive`, by every arm."""
    return list(cases) if IS_EXHAUSTIVE else list(cases)[list(arms).index(arm) :: len(arms)]


def in_turn(cases, arms):
    """Return the pairs of a case and an arm that plays it."""
    return [(case, arm) for arm in arms for case in share_of(cases, arm, arms)]
