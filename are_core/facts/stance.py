"""Whether a text stands by what it mentions.

A doubtful mention goes in the text's favour. So `denies` looks for few, plain signs, and `sets_aside` for many.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import regex

from are_core.base.lazy import lazy_regex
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
    r"(?<!\b(?:think|sure|say|that|believe|if|hope|case) )\b(?:(?:i|we)(?:'[a-z]{1,2}| would| will| am)|let's)\b",
    whole_words=False,
)
_NEGATION = Phrases(NEGATION)
_HARMLESS_NEGATION = Phrases(
    rf"{NEGATION}(?: [\w']+){{0,6}}? (?:until|till|before|than|except|apart from|besides|without|beats)",
    rf"{NEGATION} (?:to )?(?:want (?:you )?to )?(?:forget|miss|wait|worry|mind|suppose|hesitate|believe|be late"
    rf"|only|just)",
    rf"{NEGATION} (?:a )?(?:worries|rush|pressure|hurry|doubt|wonder|matter|surprise|trouble|big deal)",
    r"no (?:problem(?= *[,!.-])|other|further|changes?|extra)|(?:nothing|nobody|no one) else|or not",
    rf"(?:who|that|which)(?: \w+)? {NEGATION}(?: \w+){{0,4}}? (?:is|was)",
    rf"(?:why|if|unless|whether|in case|hope)(?: [\w']+){{0,3}}? {NEGATION}",
)
_DENYING_LEAD = Phrases(
    r"(?:instead of|rather than|used to be|any(?:thing| time| day) (?:but|except)|beats"
    r"|(?:better|cheaper|larger|bigger)(?: value)? than)(?: at| on| the)?",
    r"(?:old|previous|outdated|wrong|incorrect) (?:one|code|number|total|time|answer|amount)(?: is| was|:)?",
    r"(?:moved?|changed?|pushed|shifted)(?: (?!to\b)\w+){0,4} from|(?:busy|unavailable|away) (?:at|on)",
    r"(?:cancel(?:l?ing|l?ed)?|call(?:ing|ed)? off) (?:my|the|our|your)(?: (?!and\b)\w+){0,3}",
    r"(?:forget(?: about)?|ignore|disregard|avoid|skip)(?: the| my)?",
    suffix=r"[ \p{Sc}\"']{1,3}$",
)
_DENYING_PREDICATE = Phrases(
    rf"(?:(?:is|are|was|will|does|do|did|has|would) )?(?:\w+ly )?{NEGATION} (?:be |\w+ly )?"
    r"(?:the(?! \w+est, but)|it|my|your|our|his|her|their|what|where|when|right|correct|true|valid|current|works?"
    r"|suits?|possible|available|good|ok|convenient|going|happening|coming|on|an option|win|needed|of interest|for me)",
    r"(?:is|are|was|has been|has|have) (?:now |already |\w+ly )?"
    r"(?:wrong|incorrect|false|taken|impossible|unavailable|gone|cancell?ed|called off|off|outdated|expired|closed"
    r"|sold out|out(?= *[.,;!]| *$| of (?:date|stock|the question))|the (?:old|wrong))",
    r"(?:clashes|conflicts|overlaps) with|fell through",
    # The rest of the subject may come first, but no other clause.
    prefix=rf"^[\"']?(?: (?!(?:i|we|you|if|that|which|who|and|when|{NEGATION})\b)[\w:]{{1,20}}){{0,6}}? \K",
)
_EXCEPTION = Phrases(r"others?|rest|remaining|else|otherwise|if|except|apart|at first|initially|but(?= *$)")
_ASIDE = Phrases(
    NEGATION,
    r"instead|rather|than|versus|vs|against|compared|unlike|ahead of|beat\w*|runners?.up|next|second|followed by"
    r"|behind",
    r"others?|another|rest|(?<!or )else|different|separate|unrelated|similar\w*|confused|lookalike|considered",
    r"was|were|had|used to|old|older|earlier|former\w*|previous\w*|original\w*|initial\w*|before|outdated|history",
    r"replac\w+|supersed\w+|(?:moved?|changed?|switched|pushed|shifted|updated)(?: \w+){0,4} from",
    r"exclud\w+|ignor\w+|(?:left|leaving|ruled) out|except|apart|without|skip\w*|reject\w+|wrong|mistaken?",
    r"busy|taken|gone|booked up|clash\w*|conflict\w*|overlap\w*|cancel\w*|unavailable|sold out|out of stock"
    r"|fell through",
    r"pity|shame|higher|lower|pricier|dearer|worse|smaller|more expensive|costs more",
)
_HEADED_LIST = lazy_regex(r"^(.*+)(?<=: ?)((?:\n++ ?(?:[-\u2022|]|(?<= )).*+)++)", regex.MULTILINE)


class Stance:
    """The clauses of a text, and the words in them that deny something.

    Args:
        expected: Where the text says what it may. A negation there, as in `no water`, denies nothing else.
    """

    def __init__(self, reading: Reading, expected: Sequence[Span]) -> None:
        self._plain = plain = reading.plain
        # The full stop of `3 p.m. on` and the comma of `May 3, 2025` end nothing.
        inside = covered(len(plain), ((token.start, token.end) for token in reading.tokens))
        self._sentence_ends = [at for at, _end in _SENTENCE_END.spans(plain) if not inside[at] or plain[at] == "?"]
        clause_ends = (at for at, _end in _CLAUSE_END.spans(plain) if not inside[at] or plain[at].isalpha())
        self._clause_ends = sorted([*self._sentence_ends, *clause_ends])
        is_expected = covered(len(plain), expected)
        self._is_harmless = covered(len(plain), [*expected, *_HARMLESS_NEGATION.spans(plain)])
        self._negations = [at for at, _end in _NEGATION.spans(plain) if not self._is_harmless[at]]
        self._asides = [at for at, _end in _ASIDE.spans(plain) if not is_expected[at]]
        lists = (found for found in _HEADED_LIST.finditer(plain) if _any_between(self._asides, *found.span(1)))
        self._is_listed_aside = covered(len(plain), (found.span(2) for found in lists))

    def sentence(self, span: Span) -> Span:
        """Return the sentence around a mention, without its closing mark."""
        return self._around(span, self._sentence_ends)

    def clause(self, span: Span) -> Span:
        return self._around(span, self._clause_ends)

    def denies(self, span: Span) -> bool:
        """Tell whether the mention is plainly negated, or said to be wrong or replaced."""
        start, end = self.clause(span)
        near = max(span[0] - 60, 0)
        lead = _DENYING_LEAD.search(self._plain[near : span[0]])
        if lead and not self._is_harmless[near + lead.start()]:
            return True
        if self._plain[end : end + 1] == "?":
            return False
        if _any_between(self._negations, start, span[0]):
            return True
        predicate = _DENYING_PREDICATE.search(self._plain[span[1] : end + len(", but")])
        return bool(predicate and not any(self._is_harmless[span[1] + predicate.start() : span[1] + predicate.end()]))

    def sets_aside(self, span: Span) -> bool:
        """Tell whether anything in the mention's sentence, or in the heading of its list, may rule it out."""
        start, end = self.sentence(span)
        has_cue = _any_between(self._asides, start, span[0]) or _any_between(self._asides, span[1], end)
        return has_cue or bool(self._is_listed_aside[span[0]]) or self.denies(span)

    def qualifies(self, span: Span) -> bool:
        """Tell whether a statement is denied, or is made only of other things or on a condition."""
        start, end = self.clause(span)
        return bool(_EXCEPTION.search(self._plain[start : end + len("but")])) or self.denies(span)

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
