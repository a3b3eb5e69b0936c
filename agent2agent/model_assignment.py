"""Which model each node calls, given the run's."""

from agent2agent.topology import Node, Topology
from are_core.base.config_files import Misplaced
from are_core.models.provider import ModelSpec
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
            models[name] = _real_model(node, run_model)
    return models


def _real_model(node: Node, run_model: ModelSpec) -> ModelSpec:
    name = node.model or run_model.name
    is_the_runs = name == run_model.name
    api_base = run_model.api_base if run_model.api_base and (is_the_runs or is_openai_style(name)) else None
    own_base = node.api_base if "api_base" in node.model_fields_set else api_base
    # The run's key goes only where the run's own requests go.
    is_the_runs_server = own_base == run_model.api_base and (is_the_runs or own_base is not None)
    # A price given for the run's model is not another model's.
    inherited = {key: value for key, value in run_model.parameters.items() if is_the_runs or "cost_per" not in key}
    return ModelSpec(
        name=name,
        api_base=own_base,
        api_key_env=node.api_key_env or (run_model.api_key_env if is_the_runs_server else None),
        parameters=inherited | node.own_parameters,
    )
