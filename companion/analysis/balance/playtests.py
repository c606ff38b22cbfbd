"""People's games, as the report takes them. `companion.saves.playtests` reads them from saves."""

from dataclasses import dataclass, field

from companion.analysis.balance.arena import Sample

#: With fewer games than this, an even share of two seats is known no better than to 18 points in 100.
ENOUGH = 30


@dataclass
class Playtests:
    #: Finished games, by number of players.
    samples: dict[int, Sample] = field(default_factory=dict)
    #: What was left out, or must be borne in mind.
    notes: list[str] = field(default_factory=list)
