"""Which model each node calls, given the run's."""

from agent2agent.topology import Topology
from are_core.base.config_files import Misplaced
from are_core.models.provider import ModelSpec
from are_core.models.settings import ModelSettings
from are_core.servers.catalogue import is_openai_style


def node_models(topology: Topology, run_model: ModelSpec) -> dict[str, ModelSpec]:
    """Return each node's model. Raises `Misplaced`.

    A scripted model for the run plays every node, so that any team can be tried without a key. Only `idle` stands.
    """
    models = {}
    for name, node in topology.agents.items():
        own = ModelSpec(name=node.model) if node.model else run_model
        if own.is_scripted and own.name not in ("idle", run_model.name):
            raise Misplaced(["agents", name, "model"], f"{own.name} plays a whole team. Give it as the run's model")
        if own.name == "idle" and not run_model.is_scripted:
            raise Misplaced(["agents", name, "model"], "idle can only play beside another scripted model")
        if run_model.is_scripted:
            models[name] = own if own.is_scripted else ModelSpec(name=run_model.name)
        else:
            models[name] = model_beside(run_model, own.name, node)
    return models


def model_beside(run_model: ModelSpec, name: str, own: ModelSettings) -> ModelSpec:
    """Return a further model of an arm. It has the run's sampling and server, unless its own settings differ."""
    is_the_runs = name == run_model.name
    api_base = run_model.api_base if run_model.api_base and (is_the_runs or is_openai_style(name)) else None
    own_base = own.api_base if "api_base" in own.model_fields_set else api_base
    # The run's key goes only where the run's own requests go.
    is_the_runs_server = own_base == run_model.api_base and (is_the_runs or own_base is not None)
    # A price given for the run's model is not another model's.
    inherited = {key: value for key, value in run_model.parameters.items() if is_the_runs or "cost_per" not in key}
    return ModelSpec(
        name=name,
        api_base=own_base,
        api_key_env=own.api_key_env or (run_model.api_key_env if is_the_runs_server else None),
        parameters=inherited | own.own_parameters,
    )
