from companion import dice


def one(content, name="", **options):
    (table,) = dice.read_tables(content, name, **options)
    return table


def odds(table, **options):
    return [str(chance) for chance in table.odds(**options)]


def rows(table):
    return dict(zip(table.labels, odds(table), strict=True))


def results(table, **options):
    return {text: str(chance) for text, chance in table.results(**options).items()}


def lines(text):
    """A slash with spaces around it separates lines."""
    return text.replace(" / ", "\n")
