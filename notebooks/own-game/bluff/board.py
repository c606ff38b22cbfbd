from companion.widgets import SeatPanel, parts


class Board(SeatPanel):
    def render(self):
        view = self.desk.view
        rows = [(name, score, view["dice"].get(name, "?")) for name, score in view["scores"].items()]
        buttons = [self.desk.button(option.label, option.words) for option in self.desk.options()]
        return parts.card("The table", parts.table(["Player", "Score", "Die"], rows), parts.row(buttons))
