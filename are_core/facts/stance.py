"""Whether a text stands by what it mentions.

A doubtful mention goes in the text's favour. So `denies` looks for few, plain signs, and `sets_aside` for many.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import regex

from are_core.facts.english import NEGATION, WEEKDAYS, Phrases
from are_core.facts.reading import Reading, Span

# No cue reaches further, in characters. That also keeps the work linear in a text without punctuation.
_REACH = 160

_SENTENCE_END = Phrases(
    r"[!?\n]|(?<!\b(?:mrs?|ms|dr|st|vs|approx|sq|e\.g|i\.e))\.(?=[\"')]?(?:\s|$))", whole_words=False
)
_SUBJECT = r"(?:i|we|you|he|she|they|it|there|that|let's|please|the|my|your)\b"
_CLAUSE_END = Phrases(
    r"[;()|\u2014]| -+ |:(?!\d)",
    # A comma does not end `Tuesday, 3 May, at 9` or `no clashes, overlaps or conflicts`.
    rf"(?<!{'|'.join(WEEKDAYS)}),(?! at \d)"
    r"(?!(?: [\w'-]{1,30}){1,2}(?:,(?: [\w'-]{1,30}){1,3}){0,9},? n?or )",
    r"\b(?:but|so|because|since|although|though|while|whereas|however|unless)\b",
    rf"\b(?:and|as|then) (?={_SUBJECT}|(?:will|would|am|have|now|want|hope)\b)",
    whole_words=False,
)
_NEGATION = Phrases(NEGATION)
_HARMLESS_NEGATION = Phrases(
    rf"{NEGATION} (?:to )?(?:want (?:you )?to )?(?:forget|miss|wait|worry|mind|suppose|hesitate|believe|be late"
    rf"|only|just)",
    rf"{NEGATION} (?:a )?(?:worries|rush|pressure|hurry|doubt|wonder|matter|surprise|trouble|big deal)",
    r"no (?:problem(?= *[,!.-])|other|further|more than|changes?|extra)|nothing (?:else|beats)|nobody else|no one else",
    rf"(?:why|if|unless|whether|in case|hope)(?: [\w']+){{0,3}}? {NEGATION}|or not",
    rf"{NEGATION}(?: [\w']+){{0,6}}? (?:until|till|before|than|except|apart from|besides|without)",
)
_REPLACED = Phrases(
    r"(?:instead of|rather than|used to be|anything but|wrong to say)(?: (?:at|on|the))?",
    r"(?:old|outdated|wrong|incorrect) (?:code|number|total|time|answer|amount)(?: is| was|:)?",
    suffix=r"[ \p{Sc}\"']{1,3}$",
)
_SUBJECT_END = r"^[\"']?(?: (?!(?:i|we|you|if|that|which|who|and|when)\b)[\w:]{1,20}){0,6}?"
_DENYING_PREDICATE = Phrases(
    rf"(?:(?:is|are|was|will|does|do|did|has|would) )?(?:\w+ly )?{NEGATION} (?:be |\w+ly )?"
    r"(?:the|it|my|your|our|his|her|their|what|where|when|right|correct|true|valid|current|works?|suits?|possible"
    r"|available|good|ok|convenient|going|happening|coming|on|an option|win|needed|of interest|for me|largest)",
    r"(?:is|are|was|has been|has|have) (?:now |already |\w+ly )?"
    r"(?:wrong|incorrect|false|taken|impossible|unavailable|gone|cancell?ed|called off|off|outdated|expired|closed"
    r"|out(?= *$| of (?:date|the question))|the (?:old|wrong))",
    prefix=rf"{_SUBJECT_END} \K",
)
_ASIDE = Phrases(
    NEGATION,
    r"instead of|rather|than|versus|vs|against|compared|unlike|ahead of|beat\w*|runner.up|next|second|followed by"
    r"|behind",
    r"others?|another|rest|(?<!or )else|different|separate|unrelated|similar\w*|confused|lookalike"
    r"|also (?:checked|considered)",
    r"was|were|had|used to|old|older|earlier|former\w*|previous\w*|original\w*|initial\w*|first|before|outdated",
    r"replac\w+|supersed\w+|(?:moved?|changed?|switched|pushed|shifted|updated)(?: \w+){0,4} from",
    r"exclud\w+|ignor\w+|(?:left|leaving|ruled) out|except|apart|without|skip\w*|reject\w+|wrong|mistaken?",
    r"busy|taken|gone|booked up|clash\w*|conflict\w*|overlap\w*|cancel\w*|unavailable|sold out|out of stock"
    r"|fell through",
    r"pity|shame|sorry|higher|lower|pricier|dearer|worse|smaller|more expensive|costs more",
)
_REMARK = regex.compile(r"[\"']?(?:'s)?(?: ?\(|, (?:which|who|but)\b| ?[-:\u2014] )[^()\n.;]{0,80}")


class Stance:
    """The clauses of a text, and the words in them that deny something.

    Args:
        expected: Where the text says what it may. A negation there, as in `no water`, denies nothing else.
    """

    def __init__(self, reading: Reading, expected: Iterable[Span]) -> None:
        self._plain = plain = reading.plain
        # The full stop of `3 p.m. on` and the comma of `May 3, 2025` end nothing.
        inside = covered(len(plain), ((token.start, token.end) for token in reading.tokens))
        self._sentence_ends = [at for at, _end in _SENTENCE_END.spans(plain) if not inside[at] or plain[at] == "?"]
        clause_ends = (at for at, _end in _CLAUSE_END.spans(plain) if not inside[at] or plain[at].isalpha())
        self._clause_ends = sorted([*self._sentence_ends, *clause_ends])
        self._is_harmless = covered(len(plain), [*expected, *_HARMLESS_NEGATION.spans(plain)])
        self._negations = [at for at, _end in _NEGATION.spans(plain) if not self._is_harmless[at]]
        self._asides = [at for at, _end in _ASIDE.spans(plain)]

    def sentence(self, span: Span) -> Span:
        """Return the sentence around a mention, without its closing mark."""
        return self._around(span, self._sentence_ends)

    def clause(self, span: Span) -> Span:
        return self._around(span, self._clause_ends)

    def denies(self, span: Span) -> bool:
        """Tell whether the mention is plainly negated, or said to be wrong or replaced."""
        start, end = self.clause(span)
        if _REPLACED.search(self._plain[max(span[0] - 40, 0) : span[0]]):
            return True
        if self._plain[end : end + 1] == "?":
            return False
        if _any_between(self._negations, start, span[0]):
            return True
        predicate = _DENYING_PREDICATE.search(self._plain[span[1] : end])
        return bool(predicate and not any(self._is_harmless[span[1] + predicate.start() : span[1] + predicate.end()]))

    def sets_aside(self, span: Span) -> bool:
        """Tell whether anything in the mention's clause, its label or a remark after it may rule it out."""
        start, end = self.clause(span)
        if self._plain[start : start + 1] in (":", "("):
            start, _end = self.clause((start, start))
        if remark := _REMARK.match(self._plain, span[1]):
            end = max(end, remark.end())
        cues = self._asides
        return _any_between(cues, start, span[0]) or _any_between(cues, span[1], end) or self.denies(span)

    def _around(self, span: Span, ends: list[int]) -> Span:
        before, after = bisect_right(ends, span[0] - 1), bisect_left(ends, span[1])
        start, end = ends[before - 1] if before else 0, ends[after] if after < len(ends) else len(self._plain)
        return max(start, span[0] - _REACH), min(end, span[1] + _REACH)


def covered(length: int, spans: Iterable[Span]) -> bytearray:
    """Mark each character of a text that lies in any of the spans."""
    marks, done = bytearray(length + 1), 0
    for start, end in sorted(spans):
        if end > done:
            marks[max(start, done) : end] = b"\1" * (end - max(start, done))
            done = end
    return marks


def _any_between(positions: list[int], start: int, end: int) -> bool:
    return bisect_left(positions, start) < bisect_left(positions, end)
