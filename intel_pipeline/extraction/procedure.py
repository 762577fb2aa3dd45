"""The lines of an agenda that run the meeting and decide nothing."""

import re

_BODY = r"(?:the )?(?:[\w'’.,/&-]+ ){0,7}"
_LEAD = r"(?:(?:a |the )?(?:consider|consideration of|motion to|review and|discuss and) )?"
# Procedural whatever follows.
_OPENINGS = (
    r"call(?:ed|ing)? (?:the meeting )?to order|roll call|pledge of allegiance|invocation|moment of silence|adjourn\w*",
    r"land acknowledge?ment|please note|this meeting|members of the public|notice to the public|page break",
    r"\*?(?:closed|executive) sessions?|report (?:out )?(?:from|of|on) closed session",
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


def is_procedural(title: str) -> bool:
    words = " ".join(title[:300].casefold().split()).strip(" .:•-")
    return not words or bool(_PROCEDURAL.match(words))
