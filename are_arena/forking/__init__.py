"""Forks: replaying an episode up to a point, changing one thing, and letting its models go on."""
