"""Running an agent in a world: the scheduler, the two gateways, turns and limits."""
