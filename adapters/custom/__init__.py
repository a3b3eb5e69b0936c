"""Users' own agents, in process: a factory is given native tools and a native model."""
