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
_CONVERSATION = """able actually afternoon ahead altogether answer anyway approximately ask asked average background
    ballpark basically believe best better big bigger biggest brief briefing came catch cheapest check comes coming
    compare compared curious current currently date day days demo detail details done earlier end entire exactly
    existing expect far fate find first folks friday gave get gets getting give given go goes going gone good got
    gotten guess guys happen happened happening hear heard hello help hey hi highest honestly idea info interested
    keep keeps kept kind know known largest last lately later latest learn left let likely list long look looked
    looking lot lowdown made main make makes making maybe mean means monday morning name named names need needed needs
    new newest news next nowadays ok okay oldest overall overview part past people perhaps pitch place places please
    possibly prep prepare present presently previous previously primary prior probably pull put quick quickly ready
    really recall recent recently remember remind right rough roughly rundown saw say scoop second see seeing seems
    seen show situation smallest sole soon sort speed stand stands story stuff summarise summarize summary sure take
    taken talk talking team tell thank thanks thing think thursday today tomorrow took top total try trying tuesday
    turn turned typical typically upcoming useful usually want wanted wants way wednesday week well went whole whos
    wondering worth year years"""
_TRADE = """account active adopt adopted agency agreement amended amendment amount annual annually approval approve
    approved approving award awarded ban banned became become bid bidding bill board bought business buy buyer buying
    call called calling came charge charged charging choose chose chosen city client close closes closing come
    committee company competitor consultant contact contacting contract contracted contracting contractor cost costing
    council county customer deadline deal decide decided decision deliver delivers displace displacing district dollar
    due early enacted end ended ending expect expensive expiration expire expired expiring expiry extend extended
    extension fee figure firm footprint government handle handled handling held hire hired hold holder holding
    incumbent initiative issue issued item lapse large law lead legislation live locked maintains maker manages
    measure meet meeting money motion move municipality open operate operates opportunity ordinance outcome outfit
    paid pass passed pay paying pick picked pitching plan planning posted powers price priced pricing procure procured
    procurement procuring program project proposal prospect provide provided provider providing purchase purchased
    purchaser purchasing ran rate reach rebid recompete reject rejected relationship rely renew renewal renewed
    renewing replaced replacing research resolution result rfi rfp rfq run running school seeking select selected sell
    selling serves shopping sign signed size sold solicit solicitation solicited sought spend spending spent startup
    state status sum supplied supplier supplies supply supplying target tender tendering term town university use used
    using value vendor vote voted win winner winning won work working yearly"""
_OF_BUYING = """account agreement award bid bidder business buy buyer client company competitor consultant contract
    contractor customer deal firm holder incumbent maker opportunity outfit procurement project prospect provider
    purchase renewal rfi rfp rfq solicitation startup supplier tender vendor winner"""
OF_BUYING = frozenset(map(stem, _OF_BUYING.split()))
_ASKING = frozenset(f"{_GRAMMAR} {_CONVERSATION} {_TRADE}".split())
GRAMMAR = frozenset(_GRAMMAR.split())
# The index gives "parking" and "parks" one stem.
NOUNS_IN_ING = frozenset("parking housing building training booking accounting meeting marketing".split())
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
        return self.lower in _ASKING or stem(self.text) in _ASKING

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
        # "What's" owns nothing.
        is_possessive = match[0].lower().endswith(("'s", "’s")) and text.lower() not in GRAMMAR
        words.append(Word(text, *match.span(), is_possessive, gap.isspace(), case_tells and has_capital))
        last_end = match.end()
    return words
