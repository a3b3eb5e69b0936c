"""Fact checks: deciding without a model whether free text says what it must."""
