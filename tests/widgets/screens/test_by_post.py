from datetime import UTC, datetime

from companion.testing import Screen


def post(screen):
    return screen.soup.select_one("[data-copy]")["data-copy"]


def test_news_that_comes_between_copying_and_marking_stays_new(session):
    screen = Screen.console(session).press("Tools").press("Copy")
    session.do("join Ada")
    assert "waits for the next post" in screen.text
    assert "Ada" not in post(screen)
    screen.press("Mark as posted")
    assert ("Ada joins" in post(screen), "At the table" in post(screen)) == (True, False)

    screen.press("Copy")
    session.do("join Bo")
    assert "Ada joins the table.\n[*]Bo joins" in post(screen.press("Put it in this post"))


def test_a_deadline_that_is_moved_keeps_its_purpose(session):
    session.deadlines.set(datetime(2099, 1, 3, tzinfo=UTC), "orders")
    Screen.console(session).press("Tools").press("Move the deadline", due="2099-01-04T20:00", zone="UTC")
    moved = session.deadlines.current()
    assert (moved.due.day, moved.purpose) == (4, "orders")
