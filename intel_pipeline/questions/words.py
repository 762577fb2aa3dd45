"""A question's words, and those among them that only ask."""

import re
from dataclasses import dataclass

from intel_pipeline.purchases.opening import plain_words
from intel_pipeline.text.words import stem

_WORD = re.compile(r"[^\W_](?:[\w&+]|[.'’-](?=\w))*")
_CLITIC = re.compile(r"(?i)['’](?:s|d|m|re|ve|ll)$|n['’]t$")

_GRAMMAR = """a about above across after again against ago all almost along already also always am among an and another
    any anybody anyone anything anywhere are around as at away back be because been before behind being below between
    both but by ca can could did do does doing done down during each either else ever every everything few for from had
    has have having he her here him his how i if in inside into is it its just like many may me might more most much
    must my near no nor not now of off on once one ones only onto or other others our ours out over own per same shall
    she should since so some someone something still such than that the their them then there these they this those
    through till to too toward under until up upon us versus very via vs was we were what whatever whats when where
    whether which while who whom whos whose why will with within without wo would yet you your"""
_CONVERSATION = """able actually afternoon ahead altogether date answer approximately ask asked average background
    ballpark best better big bigger biggest brief briefing catch check coming compare compared curious current
    currently day days demo detail details exactly existing expect far find first get gets getting give given go goes
    going gone good got gotten happen happened happening hello help hey hi idea info interested kind know known
    largest last lately latest learn let list long look looked looking lot made make makes making morning name named
    names need needed needs new newest news next ok okay overview people pitch please prep prepare present presently
    pull put quick quickly ready really recent recently remind right rough roughly rundown say see seen show soon sort
    speed summarise summarize summary sure take talk talking tell thank thanks thing think today tomorrow top total
    try trying typical typically upcoming usually want wanted wants way week well wondering worth year years monday
    tuesday wednesday thursday friday"""
_TRADE = """active adopt adopted agreement amount annual annually approval approve approved approving award awarded
    became become bid bidding bought business buy buyer buying call called charge charged charging choose chose chosen
    client come came company competitor contact contract contracted contracting cost council customer deal decide
    decided decision displace displacing dollar due end ended ending expensive expiration expire expired expiring expiry
    firm footprint government handle handled handling held hire hired hold holder holding incumbent issue issued item
    lapse lead live locked maker meet meeting money move open opportunity outcome paid pass passed pay paying pick
    picked plan planning posted price priced pricing procure procured procurement procuring proposal prospect provide
    provided provider providing purchase purchased purchasing ran reach rebid recompete rely renew renewal renewed
    renewing research result rfi rfp rfq run running select selected sell selling sign signed sold solicitation spend
    spending spent startup status supplied supplier supplies supply supplying target tender term use used using value
    vendor vote voted win winner winning won work working yearly agency city county town state district municipality
    school university"""
_ASKING = frozenset(f"{_GRAMMAR} {_CONVERSATION} {_TRADE}".split())
GRAMMAR = frozenset(_GRAMMAR.split())
# They say that technology is meant, and not which.
GENERIC = frozenset(
    """software system platform solution tool service product technology tech app application license
    subscription""".split()
)


@dataclass(frozen=True)
class Word:
    text: str  # Without "'s".
    start: int
    end: int
    is_possessive: bool
    follows_on: bool  # Only a space parts it from the word before.
    is_capitalised: bool  # Where that says something: not at a sentence's start, or in a question all in capitals.

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def only_asks(self) -> bool:
        return self.text != "IT" and (self.lower in _ASKING or stem(self.text) in _ASKING)

    @property
    def is_generic(self) -> bool:
        return stem(self.text) in GENERIC

    @property
    def is_plain(self) -> bool:
        """A word of the language, and so less likely a name."""
        parts = self.lower.split("-")
        return self.only_asks or all(part in plain_words() or stem(part) in plain_words() for part in parts)


def words_in(question: str) -> list[Word]:
    found = list(_WORD.finditer(question))
    small = [match[0] for match in found[1:] if len(match[0]) > 2 and match[0].lower() in GRAMMAR]
    case_tells = not question.isupper() and not (small and all(word[0].isupper() for word in small))
    words, last_end = [], 0
    for match in found:
        text, gap = _CLITIC.sub("", match[0]) or match[0], question[last_end : match.start()]
        opens = not question[: match.start()].strip() or bool(re.search(r"[.?!:]", gap))
        has_capital = text[1:] != text[1:].lower() or (text[0].isupper() and not opens)
        is_possessive = match[0].lower().endswith(("'s", "’s"))
        words.append(Word(text, *match.span(), is_possessive, gap.isspace(), case_tells and has_capital))
        last_end = match.end()
    return words
