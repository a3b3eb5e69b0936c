"""Programs: their stages, and the player that they run on."""
