"""The static HTML report, and an episode in the terminal."""

__all__: list[str] = []
