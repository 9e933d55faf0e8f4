"""What is kept between processes is used only while it is whole and the kit is unchanged."""

import pytest

from cogito_edu.marking import precomputed
from cogito_edu.marking.choosing_cases import MAX_DETAILED, Cases


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(precomputed, "FOLDER", tmp_path / "kept")
    return tmp_path / "kept"


def kept(value):
    return precomputed.precomputed("name", lambda: value, bool)


def test_it_is_worked_out_again_when_the_kit_changes_or_the_file_is_cut_short(folder, monkeypatch):
    assert (kept("first"), kept("second")) == ("first", "first")
    monkeypatch.setattr(precomputed, "source_digest", lambda: "another")
    assert (kept("third"), kept("fourth")) == ("third", "third")
    [file] = folder.iterdir()
    file.write_bytes(file.read_bytes()[:-4])
    assert kept("fifth") == "fifth"


def test_a_folder_that_cannot_be_written_only_costs_time(folder):
    folder.touch()
    assert (kept("first"), kept("second")) == ("first", "second")


@pytest.mark.parametrize(
    ("public_seed", "seed", "count", "is_kept"),
    [("open", 0, MAX_DETAILED + 1, True), ("", 0, MAX_DETAILED + 1, False),
     ("open", 1, MAX_DETAILED + 1, False), ("open", 0, 9, False)],
)  # fmt: skip
def test_only_public_batches_of_the_usual_seed_are_kept(folder, public_seed, seed, count, is_kept):
    def drawn():
        cases = Cases("f", lambda rng: [(rng.random(),) for _ in range(count)])
        cases.public_seed, cases.shown = public_seed, []
        found = cases.drawn(seed)
        return [case.key for case in found.cases], found.batches

    assert drawn() == drawn()
    assert folder.exists() == is_kept
