import pytest

from companion.saves import Session, export
from tests.support.cli import companion


@pytest.mark.parametrize("format", ["md", "bbcode", "csv", "json"])
def test_an_export_holds_no_secret_unless_a_seat_is_named(tmp_path, format):
    with Session.create(tmp_path / "court", "brokers", seed=1) as court:
        court.do("note hush")
        public = export(court, "public", format)
        assert (
            export(court, format=format) == companion("export", court.path, "--format", format).out == public
        )
        assert "hush" not in public
        assert "hush" in companion("export", court.path, "--seat", "gm", "--format", format).out
