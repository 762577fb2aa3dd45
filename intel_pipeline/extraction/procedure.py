"""The lines of an agenda that run the meeting and decide nothing."""

import re

PROCEDURE = "a heading or a matter of procedure"  # The reason with which such a row is set aside.

_BODY = r"(?:the )?(?:[\w'’.,/&-]+ ){0,7}"
_LEAD = r"(?:(?:a |the )?(?:consider|consideration of|motion to|review and|discuss and) )?"
_NO_NOUN_FOLLOWS = (
    r"(?! (?!(?:and|of|by|for|to|in|at|on|the|led|with|under|pursuant|regarding|agenda|items?|report|meeting"
    r"|regular|special|executive|public)\b)[a-z])"
)
# Procedural whatever follows, unless it buys something.
_OPENINGS = (
    r"call(?:ed|ing)? (?:the meeting )?to order|pledge of allegiance|moment of silence",
    rf"(?:roll call|invocation|adjourn\w*|\*?(?:closed|executive) sessions?){_NO_NOUN_FOLLOWS}",
    r"land acknowledge?ment|please note|this meeting|members of the public|notice to the public|page break",
    r"report (?:out )?(?:from|of|on) closed session",
    r"conference with legal counsel|(?:regular|special) meeting closed session",
    r"waive (?:the |full )?reading|additions, deletions",
    r"(?:declarations?|disclosures?) of (?:\w+ )?(?:interest|conflict)",
    rf"{_LEAD}(?:approv|adopt|accept|confirm|correct)\w* (?:of )?{_BODY}(?:minutes|agenda|journal)"
    r"(?=$|[,:( ]+(?:of|for|from|as|dated|[-–—(]|\w+ \d))",
    r"labor negotiations update|report (?:of|from) the (?:city manager|council liaison|mayor|chair)(?=$|,| to the)",
    r"preview of today|city council agenda topics|(?:regular|special) session,|public hearings,",
)
# Procedural only as the whole title: "Public comment" is, "Public comment software" is not.
_HEADINGS = (
    r"(?:general )?(?:public|citizens?|community|oral|written) (?:comments?|input|forum|communications?|participation)"
    r"(?: period| on (?:non-)?agenda items)?",
    r"(?:[\w-]+ ){0,3}consent (?:calendar|agenda|items)|open forum|recess|welcome|opening remarks|minutes|agenda",
    r"(?:new|old|unfinished|regular|general|other) business|items of business|public hearings?|study session",
    r"(?:action|discussion|information(?:al)?|ceremonial|future agenda|regular|non-agenda) (?:items?|agenda)",
    r"(?:special )?(?:presentations?|proclamations?|recognitions?)(?: and \w+)?|discussion|communications|next meeting",
    r"(?:final adoption of |first reading of |second reading of )?(?:ordinances|resolutions)",
    r"appointments|orders of the day|(?:regular|special) (?:session|meeting)",
    r"(?:(?:city |town |county )?(?:manager|attorney|clerk|council ?members?|council|mayor|president|chair|committee"
    r"|staff|director|board)(?:['’] ?s?)? )?(?:travel )?(?:reports?|comments|announcements|updates)(?: ?/.*)?",
    r".*excused absence requests",
)
_PROCEDURAL = re.compile(rf"(?:{'|'.join(_OPENINGS)})(?!\w)|(?:{'|'.join(_HEADINGS)})(?: \(.*\))?$")
_BUYS = re.compile(
    r"(?i)\$ ?\d|\b(?:purchas\w+|procur\w+|buy\w*|contracts?|agreements?|bids?|rf[pqi]s?|proposals?|vendors?|leases?"
    r"|subscriptions?|licen[sc]es?|software|hardware|equipment|systems?|platforms?|solutions?|portal|technology"
    r"|upgrades?|replace(?:ment)?|renew(?:al)?|acqui(?:re|sition)|(?:award|implementation) of)\b"
)


def buys_something(title: str) -> bool:
    """Errs towards yes: the classifier passes over a needless signal, but never sees a row that was set aside."""
    return bool(_BUYS.search(title[:300]))


def is_procedural(title: str) -> bool:
    words = " ".join(title[:300].casefold().split()).strip(" .:•-")
    return not words or (bool(_PROCEDURAL.match(words)) and not buys_something(words))
