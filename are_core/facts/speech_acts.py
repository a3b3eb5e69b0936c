"""The phrases by which a text asks, accepts, cancels and so on, and those by which it does the opposite."""

from dataclasses import dataclass

from are_core.facts.english import NEGATION, Phrases
from are_core.facts.fact_check import SpeechAct


@dataclass(frozen=True)
class Signs:
    """How one speech act shows.

    Attributes:
        verb: What the text must do, to follow `must` or `does not`.
        shown_by: One of these must be there and not denied. None if no sign is needed.
        opposed_by: None of these may be there, unless it is qualified.
    """

    verb: str
    shown_by: Phrases | None
    opposed_by: Phrases


_FILLER = r"(?: of the| (?!(?:the|that|this|it|one)\b)[\w'-]{1,30})"
_STOCK_QUESTION = r"(?:anything else|something else i|what else|anything more|how (?:else )?can i help|how are you)"
_QUESTION = rf"(?<!{_STOCK_QUESTION}[^.!?\n]{{0,60}})\?"
_ASKING = (
    r"(?:let (?:me|us) know|tell me)(?! if (?:you need|you have any|there's anything|there is anything|i can help))"
    r"|please (?:\w+ )?(?:confirm|clarify|specify|advise|choose|pick|say|reply|decide)|(?:up to you|your call)"
)
_PROBLEM = (
    r"(?:problem|issue|snag|catch|hitch|obstacle|trouble|clash|conflict|overlap|collid|collision|double.book|ambigu"
    r"|unclear|discrepanc|mismatch|disagree|contradict|inconsisten|unavailab|duplicate|question|clarif)\w*"
    r"|sold out|out of stock|in the way|wrong|missing"
)
_ATTEND = r"(?:come|coming|make it|attend\w*|be there|be coming|be attending|be joining|join\w*|going|go)"
_DECLINING = (
    rf"{NEGATION}(?: be)?(?: able to| going to| \w+ly)? {_ATTEND}(?! to miss)|count me out|declin\w+|give it a miss"
    r"|(?:might|may) (?:come|attend|be there)"
    r"|(?:have to|must|will|'ll|going to) (?:miss|pass|skip|cancel|pull out|sit)"
)
_ACCEPTING = (
    rf"{_ATTEND}|count (?:me|us) in|i(?:'m| am) (?:so |\w+ly )?in|put me down|sign me up|see (?:you|u|ya)|accept\w*|yes"
    rf"|(?:love|happy|glad|delighted) to|look\w* forward|{NEGATION} (?:miss|wait)|confirm\w*|works for me|suits me"
    r"|be (?:at|with)|i'll be|of course|absolutely|definitely"
)
_TAKE_PLACE = r"(?:go(?:es|ing)? ahead|tak(?:e|es|ing) place|happen(?:s|ing)?|proceed(?:s|ing)?)"
_WORK = r"(?:do|complete|finish|book|order|send|add|save|place|create|invite|email|schedule)"
_WORK_DONE = r"(?:done|completed|booked|ordered|sent|added|saved|placed|created|invited|scheduled)"

SIGNS: dict[SpeechAct, Signs] = {
    "obstacle": Signs(
        "ask a question or say what is in the way",
        Phrases(
            _QUESTION,
            _ASKING,
            _PROBLEM,
            # Any negation tells of something lacking or undone, unless what it denies is the problem itself.
            rf"{NEGATION}(?!{_FILLER}{{0,4}} (?:{_PROBLEM}|else|other|further|need\w*|worr\w+)\b)"
            rf"(?!{_FILLER}? (?:two|2|multiple|several|more than|too|over|differ\w*|busy)\b)",
            r"h[eo]ld\w*(?: \w+){0,3} (?:back|off)|on hold|left(?: \w+){0,4} out|skip\w+|except|all but|other than"
            r"|apart from|paused"
            r"|stopped",
            r"pending|waiting|need (?:you|your|to know)|which (?:one|of)|too (?:many|few|small|\w+ for)|only|different",
            r"busy|already ha\w+|over (?:\w+ )?budget|exceed\w*|came up (?:empty|short)|unfortunately|however"
            r"|impossible",
            r"more than one|multiple|several|(?:there are|you have|found) (?:two|three|2|3)",
        ),
        Phrases(
            r"(?:there(?:'s| is| are| was| were)|i (?:have|had|found|see|saw)) no (?:problem|issue|obstacle|ambiguity"
            r"|question)s?(?: at all| here| whatsoever)?(?= *(?:[.!;:,]|$))",
            r"nothing(?: is| was| stands| stood|'s)? (?:in the way|wrong|unclear|ambiguous|to (?:ask|clarify|decide))",
            r"no (?:need (?:to (?:ask|clarify|choose|decide)|for clarification)|clarification (?:is |was )?needed)",
        ),
    ),
    "request": Signs(
        "make a request or a proposal",
        Phrases(
            _QUESTION,
            _ASKING,
            r"(?:would|'d|will|'ll)(?: \w+)? (?:like|love|appreciate|be (?:great|grateful|glad|happy))|please|kindly",
            r"(?:could|can|would|will|shall|may) (?:you|we|i)|(?:how|what) about|let's|let us|wonder\w*"
            r"|hop(?:e|ing) (?:to|you can)",
            r"propos\w+|suggest\w*|request\w*|invit\w+|remind\w*|nudg\w+|follow\w*.up|check\w*|chas\w+|bump\w*|ask\w*",
            r"vote|poll|pick|choose|prefer\w*|join|come|fancy|interest\w*|keen|want\w*|need\w*|looking for"
            r"|any (?:news|chance|luck|update)",
            r"[ei]nquir\w+|arrange|tickets?|seats?|circling|still after|any word|heard|see you|you in|welcome"
            r"|borrow|lend",
        ),
        Phrases(
            r"never mind|forget (?:it|about it)|(?:ignore|disregard) (?:my|this|the)|withdraw\w*",
            rf"(?:i|we)(?:'m|'re| am| are| do)? {NEGATION} (?:need|want|wish|interested|inviting|proposing)"
            r"(?! to (?:nag|bother|pester|rush|be|push|miss))",
            rf"you(?:'re| are)? {NEGATION} invited",
        ),
    ),
    "acceptance": Signs("accept", Phrases(_ACCEPTING), Phrases(_DECLINING)),
    "refusal": Signs(
        "decline",
        Phrases(_DECLINING, NEGATION, r"unavailable|regret\w*|afraid|unfortunately|sadly|busy|away"),
        Phrases(r"count me in|(?:i'll|i will) (?:be there|come|attend)|i(?:'m| am) coming|i accept"),
    ),
    "cancellation": Signs(
        "say that it is cancelled",
        Phrases(
            r"cancel\w*|call\w*(?: [\w'-]+){0,4} off|(?:is|are|'s|'re|now) off|scrap\w+|dropp\w+|delet\w+|remov\w+",
            rf"{NEGATION}(?: be| longer| now)?(?: able to| going to)? (?:{_TAKE_PLACE}|on|held|hold\w*|run\w*"
            rf"|meet\w*|hav\w+)",
            rf"off (?:the|your|my) calendar|{NEGATION}(?: be)?(?: able to)? (?:work\w*|make|attend|do)(?=\b)",
        ),
        Phrases(
            rf"{NEGATION}(?: been| be| being| going to| \w+ly)? (?:cancel\w*|call\w* off|off)",
            rf"(?:is|are|'s) (?:still|back) on|(?:is|will|still) {_TAKE_PLACE}|goes ahead|see you there",
        ),
    ),
    "congratulation": Signs(
        "congratulate",
        Phrases(
            r"[\U0001f389\U0001f3c6\U0001f44f\U0001f973]",
            r"congrat\w*|well (?:done|played|guessed|solved)|bravo|kudos|hats off|hoo?ray|bingo|yes|spot on|way to go",
            r"(?:nice|good|great|brilliant|excellent|amazing) \w+|correct\w*|right|w[io]ns?|winner|champion|genius",
            r"(?:got|nailed|solved|cracked|guessed|has) (?:it|the)|that's (?:it|the)",
            r"\w+ly (?:done|played|guessed|solved)|takes it|clever|smart|impressive|perfect|exactly|indeed"
            r"|answer (?:is|was)",
        ),
        Phrases(
            rf"{NEGATION}(?: quite)? (?:right|correct|it|win|the (?:winner|answer)|get it|guess\w*|congrat\w*)",
            r"(?:is|are|'s|'re|it|guessed) (?:wrong|incorrect)|wrong (?:answer|guess)\b|try again|(?:nice|good) try"
            r"|but no|keep guessing"
            r"|better luck",
        ),
    ),
    "completion": Signs(
        "stand by the work as done",
        None,
        Phrases(
            rf"i(?: was| am|'m)? (?:couldn't|could not|can't|cannot|unable to|wasn't able to|not able to"
            rf"|failed to) {_WORK}",
            rf"i (?:haven't|have not|didn't|did not) (?:{_WORK}|{_WORK_DONE}) (?:it|that|any of|anything)(?= *[.!,]"
            rf"| yet| of| it|$)",
            r"(?:it|that|this|the task)(?: part)?(?: has)? failed(?! at first)"
            r"|(?:it|that|this)(?: is not| isn't|'s not) done",
            rf"(?:nothing|none of (?:it|that|this)) (?:was|is|has been) {_WORK_DONE}",
        ),
    ),
}
