"""Ordering the event graph, assigning turns and checking the rules that make it playable."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from are_core.base.graphs import nx
from are_core.errors import InputError
from are_core.scenario.scenario import Event


def arrange(events: Sequence[Event]) -> dict[str, Event]:
    """Return the events by id, each after its dependencies and with its turn set."""
    by_id: dict[str, Event] = {}
    for event in events:
        if by_id.setdefault(event.id, event) is not event:
            raise _broken(event, "its event_id is used twice. Each event needs its own.")
    for event in events:
        for dependency in event.dependencies:
            if dependency not in by_id:
                raise _broken(event, f"it depends on {dependency!r}, which is not the event_id of any event.")

    order = breadth_first_order({event.id: event.dependencies for event in events})
    if len(order) < len(events):
        graph: nx.DiGraph[str] = nx.DiGraph((event.id, each) for event in events for each in event.dependencies)
        cycle = [edge[0] for edge in nx.find_cycle(graph)]
        raise InputError(f"events depend on each other in a cycle: {' -> '.join([*cycle, cycle[0]])}.")

    arranged: dict[str, Event] = {}
    for event_id in order:
        event = by_id[event_id]
        parents = [arranged[dependency] for dependency in event.dependencies]
        _check_parents(event, parents)
        turn = max((parent.turn + parent.closes_turn for parent in parents), default=0)
        arranged[event_id] = replace(event, turn=turn)
    _check_one_conversation(arranged)
    return arranged


def breadth_first_order(parents: Mapping[str, Sequence[str]]) -> list[str]:
    """Sort by Kahn's algorithm with a FIFO queue, roots and children in the mapping's order.

    Verdicts depend on this exact order. Nodes in or below a cycle are left out.
    """
    children: dict[str, list[str]] = {node: [] for node in parents}
    for node, node_parents in parents.items():
        for parent in node_parents:
            children[parent].append(node)
    unvisited_parents = {node: len(node_parents) for node, node_parents in parents.items()}
    order = [node for node, count in unvisited_parents.items() if count == 0]
    for node in order:
        for child in children[node]:
            unvisited_parents[child] -= 1
            if unvisited_parents[child] == 0:
                order.append(child)
    return order


def _check_parents(event: Event, parents: Sequence[Event]) -> None:
    if event.kind == "oracle" and not parents:
        raise _broken(event, "an AGENT event needs at least one dependency, such as the user's message.")
    if event.kind == "env" and len(parents) != 1:
        raise _broken(event, f"an ENV event needs exactly one dependency, and it has {len(parents)}.")
    if len({parent.turn for parent in parents}) > 1:
        raise _broken(event, "its dependencies are in different turns. They must all be in one.")
    for parent in parents:
        if parent.closes_turn and event.kind != "env" and not (event.kind == "user" and event.tool.speaks_to_agent):
            raise _broken(
                event, f"it follows the message {parent.id!r}, which only ENV events and the user's messages may do."
            )
        if event.kind != "oracle" and parent.kind == "oracle" and not parent.closes_turn:
            raise _broken(
                event, f"it depends on the AGENT event {parent.id!r}. Of those, only send_message_to_user is accepted."
            )


def _check_one_conversation(events: Mapping[str, Event]) -> None:
    messages = [event for event in events.values() if event.tool.speaks_to_agent or event.tool.speaks_to_user]
    connected = _connected_to(messages[0].id, events) if messages else set()
    for message in messages:
        if message.id not in connected:
            raise _broken(message, f"no dependencies connect it to {messages[0].id!r}. All messages must be connected.")


def _connected_to(start: str, events: Mapping[str, Event]) -> set[str]:
    """Follow dependencies both ways. Every scenario needs this, so it does without the import of networkx."""
    neighbours = {event.id: set(event.dependencies) for event in events.values()}
    for event in events.values():
        for dependency in event.dependencies:
            neighbours[dependency].add(event.id)
    reached, newest = set[str](), {start}
    while newest:
        reached |= newest
        newest = {neighbour for each in newest for neighbour in neighbours[each]} - reached
    return reached


def _broken(event: Event, problem: str) -> InputError:
    return InputError(f"event {event.id!r}: {problem}")
