"""What the members of a framework's own team are told, beside the framework's own prompts."""

from agent2agent.instructions import describe_waiting, introduce_user, sub_agent_paragraphs, what_sub_agents_know
from agent2agent.roster import Roster
from are_core.apps.tool import NotificationLevel
from are_core.base.graphs import nx
from are_core.base.prompt_files import load_prompt
from are_core.episode.briefing import briefing_facts, write_briefing
from are_core.episode.team_plan import Coordination


class TeamInstructions:
    """The system prompts and descriptions of one episode's team."""

    def __init__(self, roster: Roster, coordination: Coordination, level: NotificationLevel) -> None:
        self._roster = roster
        self._coordination = coordination
        self._level = level
        self._topology = roster.topology

    def of_member(self, node: str) -> str:
        """Return a node's system prompt. Whoever answers the user has the briefing that a single agent gets."""
        is_led = self._coordination == "led_chat"
        if node == self._topology.entry and not is_led:
            return self.of_lead()
        if self._coordination == "delegation":
            paragraphs = sub_agent_paragraphs(self._roster, node, self._level)
        else:
            facts = briefing_facts(self._roster.scenario, self._level, self._roster.notifying_apps[node])
            paragraphs = [self._prompt("team_member", name=node, **facts), self._prompt(f"member_{self._coordination}")]
        if self._coordination in ("delegation", "supervision") and self._topology.graph.out_degree(node):
            paragraphs.append(self._prompt(f"lead_{self._coordination}"))
            paragraphs.append(self._what_members_know())
        return _joined(*paragraphs, self._topology.agents[node].instructions)

    def of_lead(self) -> str:
        """Return the instructions of whoever answers the user: the entry, or in a led chat the manager."""
        entry = self._topology.entry
        others = "".join(f"\n- {name}: {self.description(name)}" for name in self._topology.agents if name != entry)
        return _joined(
            write_briefing(self._roster.scenario, self._level, self._roster.notifying_apps[entry]),
            self._prompt(f"lead_{self._coordination}", team=others),
            self._what_members_know(),
            self._topology.agents[entry].instructions,
        )

    def of_helper(self) -> str:
        return self._prompt("sub_agent", name="a helper")

    def description(self, node: str, caller: str | None = None, routes: "nx.DiGraph[str] | None" = None) -> str:
        """Say what a node can do itself, and what else a caller can get done through it along these routes."""
        own = self._roster.apps_behind(node, node, nx.create_empty_copy(self._topology.graph))
        further = [each for each in self._roster.apps_behind(node, caller, routes) if each not in own] if caller else []
        role = "Has the clock." if self._coordination == "led_chat" else "Leads the team and answers the user."
        sentences = [
            self._topology.agents[node].description.strip(),
            role if node == self._topology.entry else "",
            f"Can use {', '.join(own)}." if own else "Has no apps of its own.",
            f"Can pass on work for {', '.join(further)}." if further else "",
            describe_waiting(self._roster, node, self._level) if self._coordination == "delegation" else "",
        ]
        return " ".join(filter(None, sentences))

    def _what_members_know(self) -> str:
        """Members who share one conversation can read in it what the others know."""
        return what_sub_agents_know(self._roster) if self._coordination == "delegation" else ""

    def _prompt(self, file: str, **fields: str) -> str:
        user = introduce_user(self._roster)
        return load_prompt(__package__, file).format(entry=self._topology.entry, user=user, **fields)


def _joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))
