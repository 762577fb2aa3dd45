"""The registry as the resolver reads it: a state at a time, when a name first needs that state."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from intel_pipeline.governments.matching import StateIndex
from intel_pipeline.governments.model import Government


@dataclass(eq=False)
class Loaded:
    """What has been read of one registry. It outlasts the connection that read it."""

    states: dict[str, StateIndex] = field(default_factory=dict)
    domains: Mapping[str, tuple[str, str]] | None = None


@dataclass(frozen=True)
class Registry:
    read_state: Callable[[str], Iterable[Government]] = field(compare=False)
    # The state and id of each domain's owner.
    read_domains: Callable[[], Mapping[str, tuple[str, str]]] = field(compare=False)
    loaded: Loaded = field(default_factory=Loaded)

    @classmethod
    def of(cls, governments: Iterable[Government]) -> "Registry":
        listed = list(governments)
        return cls(
            lambda state: [one for one in listed if one.state == state],
            lambda: {domain: (one.state, one.id) for one in listed if one.state for domain in one.domains},
        )

    def in_state(self, state: str | None) -> StateIndex:
        if state and state not in self.loaded.states:
            self.loaded.states[state] = StateIndex(self.read_state(state))
        return self.loaded.states[state] if state else StateIndex(())

    def owner_of(self, host: str | None) -> Government | None:
        """The body whose domain this host is, or lies under."""
        if not host:
            return None
        if self.loaded.domains is None:
            self.loaded.domains = self.read_domains()
        labels = host.lower().split(".")
        for start in range(len(labels) - 1):
            if owner := self.loaded.domains.get(".".join(labels[start:])):
                return self.in_state(owner[0]).by_id.get(owner[1])
        return None


NO_REGISTRY = Registry.of(())
