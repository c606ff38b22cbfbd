"""Pasting into the console, and what came of it in few words."""

from companion.games.brokers import read_post
from companion.testing import Screen


def paste(session, text, **more):
    return Screen.console(session).press("Forum").press("Find the orders", post=text, **more)


def take(session, text):
    assert paste(session, text).press("Send").error is None


def read(session, text, author=None, **more):
    return read_post(text, session.view(), author, log=session.log(), **more)


def orders(findings):
    return [
        " ".join([f"{each.author.player or '?'}:", *each.words, *(name.player or "?" for name in each.names)])
        for each in findings.proposals
    ]


def asked(findings):
    return [item.text for post in findings.posts for item in post.items if item.reading.ask]


def reasons(findings):
    return [each.why for each in findings.skipped]
