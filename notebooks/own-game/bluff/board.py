from companion.widgets import SeatPanel, forms, parts


class Board(SeatPanel):
    def render(self):
        view = self.desk.view
        rows = [(name, score, view["dice"].get(name, "?")) for name, score in view["scores"].items()]
        moves = [forms.option_form(self.desk, option) for option in self.desk.options()]
        return parts.card("The table", parts.table(["Player", "Score", "Die"], rows), moves)
