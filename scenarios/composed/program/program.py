"""A whole task: its request, and the interpreter."""

from dataclasses import dataclass
from string import ascii_lowercase

from are_core.facts.fact_check import Regex
from scenarios.authoring.builder import facts
from scenarios.composed.program.player import Player
from scenarios.composed.program.stages import Question, Selection, Stage, report
from scenarios.suite.phrase import Phrase
from scenarios.universe.dice import Dice

_OPENING = "[I have a few separate things for you.|A few unrelated jobs, please.|Here are some separate errands.]"
_QUESTIONS = "[I have a few separate questions.|A few unrelated things I need to know.]"
_ONE_ANSWER = "[Give me just the answer, with no working.|Reply with the answer alone.|Only the answer, please.]"
_ANSWERS = "[Send me all the answers in one message|Answer them together], by letter and with no working."
_DECISIONS = (
    "[If you need me to decide anything, spell out the options.|Should you have a question for me, name the choices.] "
    "[Let me know when you're finished.|Tell me once it's done.]"
)


@dataclass(frozen=True)
class Program:
    """It holds nothing that the user does not say, so it cannot give a solver the answer."""

    stages: tuple[Stage, ...]

    def run(self, player: Player) -> None:
        answers = list(filter(None, (stage.run(player) for stage in self.stages)))
        if not answers:
            return report(player)
        if len(answers) == 1:
            return player.tell(answers[0], [facts(must_affirm=answers, no_rival_values=True)])
        by_letter = dict(zip(ascii_lowercase, answers, strict=False))
        misplaced = [_under_another_letter(letter, answer) for letter, answer in by_letter.items()]
        text = "\n".join(f"({letter}) {answer}" for letter, answer in by_letter.items())
        return player.tell(text, [facts(must_affirm=answers, must_not_say=misplaced, no_rival_values=True)])

    def say(self, dice: Dice) -> str:
        paragraphs, has_several = [stage.say() for stage in self.stages], len(self.selections) > 1
        if isinstance(self.selections[0], Question):
            lettered = [f"({letter}) {each}" for letter, each in zip(ascii_lowercase, paragraphs, strict=False)]
            paragraphs = [_QUESTIONS, *lettered, _ANSWERS] if has_several else [f"{paragraphs[0]} {_ONE_ANSWER}"]
        else:
            ending = [] if self.stages[-1].has_own_ending else [_DECISIONS]
            paragraphs = [*([_OPENING] if has_several else []), *paragraphs, *ending]
        return Phrase("\n\n".join(paragraphs)).write(dice)

    @property
    def selections(self) -> list[Selection]:
        return [selection for stage in self.stages for selection in stage.selections]

    @property
    def shape(self) -> str:
        """The program without its values, in which the order of its stages makes no difference."""
        return " ".join(sorted(stage.shape for stage in self.stages))


def _under_another_letter(letter: str, figure: str) -> Regex:
    """Match the figure as the first number after another question's letter, unless letters are listed together."""
    whole, _, decimals = figure.partition(".")
    fraction = rf"\.{decimals.rstrip('0')}0*" if decimals.strip("0") else r"(?:\.0+)?"
    label = rf"(?<![\w'.]|\b[a-h]\)?(?:,|,? and| &) \(?)(?!{letter})[a-h] ?[):.=|]"
    return Regex(rf"{label}(?:(?!\b[a-h]\))[^\d\n])*{',?'.join(whole)}{fraction}(?![.,]?\d)")
