"""An answer while it is being written."""

from dataclasses import dataclass, field

from intel_pipeline.questions.matching import MOST_SIGNALS, Found
from intel_pipeline.questions.model import Table


@dataclass
class Draft:
    sentences: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    found: bool = True

    def from_search(self, found: Found) -> "Draft":
        """A loosened search is owned up to before anything that it found."""
        self.sentences.insert(0, found.note)
        if found.is_cut:
            self.notes.append(f"Only the first {MOST_SIGNALS} matching records were read, so there may be more.")
        return self


def nothing(*sentences: str) -> Draft:
    return Draft(list(sentences), found=False)
