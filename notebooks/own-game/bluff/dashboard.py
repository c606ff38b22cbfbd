from functools import partial

from companion.widgets import OddsPanel, charts, controls, parts

from .odds import dare_odds


class Dashboard(OddsPanel):
    die = 1

    def render(self):
        slider = controls.slider(
            "die", "Secret die", self.die, 1, self.tables.sides, partial(setattr, self, "die")
        )
        return parts.card("A dare", slider, charts.odds_bars(dare_odds(self.tables, self.die)))
