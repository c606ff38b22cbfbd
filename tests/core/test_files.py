import shutil

from companion.core import files
from companion.play import catalog


def test_the_standard_tables_follow_an_edit_in_a_running_python(bluff_in_catalog, tmp_path, monkeypatch):
    game = catalog.game("bluff")
    folder = shutil.copytree(files.standard_folder(game), tmp_path / "tables")
    monkeypatch.setattr(files, "standard_folder", lambda _: folder)
    assert files.resolve_tables(game, None) is files.resolve_tables(game, None)
    (folder / "rules.toml").write_text((folder / "rules.toml").read_text().replace("sides = 6", "sides = 20"))
    assert files.resolve_tables(game, None).sides == 20
