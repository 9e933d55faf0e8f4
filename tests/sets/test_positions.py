from cogito_edu import bulgarian
from cogito_edu.bulgarian.rules import partitions
from cogito_edu.running.packing import YES, in_batches, pack_table, unpack_table
from cogito_edu.sets.bulgarian.is_final import packed_is_final
from cogito_edu.sets.bulgarian.step import packed_step
from cogito_edu.sets.positions import every_position


def test_the_packed_positions_and_answers_are_those_of_the_rules():
    positions = every_position()
    assert len(positions) == 89_134
    unpacked = [unpack_table(*pack_table(batch)) for batch in in_batches(positions)]
    assert [bytes(piles) for batch in unpacked for piles in batch] == positions
    assert set(map(tuple, positions)) == set(partitions(45))
    assert all(tuple(packed_step(piles)) == bulgarian.step(list(piles)) for piles in positions)
    assert [sorted(p) for p in positions if YES in packed_is_final(p)] == [list(range(1, 10))]
