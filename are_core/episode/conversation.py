"""What the gateway remembers between an agent's model calls, because the agent's framework does not."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from are_core.episode.timeline import SYSTEM_ROLES, Timeline
from are_core.models.provider import Completion, Message
from are_core.models.reply import Reply, RequestedCall, legal_name, parse_arguments

_PLAIN_FIELDS = ("role", "content", "tool_calls")


class Conversation:
    """Puts the briefing, notifications and the model's own reasoning back into each request."""

    def __init__(self) -> None:
        self._timeline = Timeline()
        # For each reply, oldest first, since two can say the same for different reasons.
        self._reasoning: dict[str, list[tuple[str, dict[str, Any]]]] = {}
        self._call_extras: dict[str, dict[str, dict[str, Any]]] = {}

    def complete_history(
        self, history: Sequence[Message], notifications: str, briefing: str = "", model: str = ""
    ) -> list[Message]:
        """Return the messages to send for a framework's history. Notifications come last, and stay in later ones."""
        messages: list[Message] = []
        restored = []
        later_twins: Counter[str] = Counter()
        # From the end, since a history that has been trimmed has lost its oldest messages.
        for message in reversed(self._timeline.with_notifications(history, notifications)):
            if message["role"] == "assistant":
                identity = _identity(message)
                message = self.with_reasoning(message, model, later_twins[identity])
                later_twins[identity] += 1
            restored.append(message)
        for message in reversed(restored):
            _append(messages, message)
        return _briefed(messages, briefing) if briefing else messages

    def accept(self, completion: Completion, model: str = "") -> Reply:
        """Turn the model's answer into a reply that every framework can take, and remember what that leaves out."""
        calls = []
        for raw in completion.message.get("tool_calls") or ():
            call_id = raw.get("id")
            # Some servers give no ids, or the same ones in every reply.
            if not call_id or call_id in self._call_extras:
                call_id = f"c{len(self._call_extras):08}"
            extras = {key: raw[key] for key in ("provider_specific_fields", "extra_content") if raw.get(key)}
            self._call_extras[call_id] = {model: extras}
            function = raw.get("function") or {}
            calls.append(
                RequestedCall(call_id, legal_name(function.get("name")), parse_arguments(function.get("arguments")))
            )
        reply = Reply(completion.text, tuple(calls), completion.usage)
        reasoning = {key: value for key, value in completion.message.items() if key not in _PLAIN_FIELDS}
        self._reasoning.setdefault(_identity(reply.as_message()), []).append((model, reasoning))
        return reply

    def with_reasoning(self, message: Message, model: str, later_twins: int = 0) -> Message:
        """Restore the reasoning and signatures of an assistant message, after which so many equal ones came.

        Only the model that wrote them gets them back: another would refuse the signatures.
        """
        known = self._reasoning.get(_identity(message), [])
        author, reasoning = known[-1 - later_twins] if later_twins < len(known) else (model, {})
        restored = message | (reasoning if author == model else {})
        if calls := message.get("tool_calls"):
            restored["tool_calls"] = [call | self._call_extras.get(call["id"], {}).get(model, {}) for call in calls]
        return restored


def _identity(message: Message) -> str:
    calls = message.get("tool_calls")
    return f"call {calls[0]['id']}" if calls else f"text {message.get('content')}"


def _briefed(messages: list[Message], briefing: str) -> list[Message]:
    """Put the briefing before the agent's own system prompt, in one message, since some providers take no more."""
    if not messages or messages[0]["role"] not in SYSTEM_ROLES:
        return [{"role": "system", "content": briefing}, *messages]
    own = messages[0].get("content") or ""
    if briefing in _text_of(own):
        return messages
    content = f"{briefing}\n\n{own}" if isinstance(own, str) else [{"type": "text", "text": briefing}, *own]
    return [messages[0] | {"content": content}, *messages[1:]]


def _text_of(content: str | list[dict[str, Any]]) -> str:
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _append(messages: list[Message], message: Message) -> None:
    """Add a message in a form that all providers take: none is empty, and the user never speaks twice in a row."""
    if (
        message["role"] == "assistant"
        and not message.get("tool_calls")
        and not str(message.get("content") or "").strip()
    ):
        return
    if messages and _is_user_text(messages[-1]) and _is_user_text(message):
        messages[-1] = {"role": "user", "content": f"{_with_speaker(messages[-1])}\n\n{_with_speaker(message)}"}
    else:
        messages.append(message)


def _with_speaker(message: Message) -> str:
    """A teammate speaks in the user's role under its own name, which joining two messages would lose."""
    name = message.get("name", "user")
    return str(message["content"]) if name == "user" else f"{name} said:\n{message['content']}"


def _is_user_text(message: Message) -> bool:
    return message["role"] == "user" and isinstance(message["content"], str)
