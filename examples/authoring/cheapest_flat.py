"""A family of scenarios whose answers are computed from their worlds: python examples/authoring/cheapest_flat.py"""

import random

from are_arena import evaluate
from are_arena.authoring import ScenarioBuilder, facts

NAMES = ("Harbour Loft", "Mill House", "Garden Annex", "Corner Studio")


def cheapest_flat(seed: int) -> ScenarioBuilder:
    rents = random.Random(seed).sample(range(900, 1600, 25), len(NAMES))
    flats = [{"id": f"flat-{n}", "name": name, "price": rents[n]} for n, name in enumerate(NAMES)]
    best = rents.index(min(rents))

    scenario = ScenarioBuilder(f"cheapest_flat_{seed}", tags=["Search"], cluster="cheapest_flat")
    scenario.add(user="Noor Haddad", apartments=flats)
    scenario.user("Save the cheapest flat, and tell me its rent and no other number.")
    scenario.expect("RentAFlat__save_apartment", {"apartment_id": flats[best]["id"]})
    scenario.reply(f"The rent is {rents[best]}.", checks=facts(must_say=rents[best], no_other_values=True))
    return scenario


if __name__ == "__main__":
    run = evaluate([cheapest_flat(seed) for seed in range(3)], model="oracle")
    print([row.status for row in run.rows])
