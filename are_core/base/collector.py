"""Keeping long-lived objects out of the cycle collector's way, in a process that has asked for it."""

import gc

_may_freeze = False


def allow_freezing() -> None:
    """Let `freeze_if_allowed` act. Frozen cycles are never freed, so a program that only calls us is left alone."""
    global _may_freeze
    _may_freeze = True


def freeze_if_allowed() -> None:
    """Leave every object that is now alive out of later collections."""
    if _may_freeze:
        gc.collect()
        gc.freeze()
