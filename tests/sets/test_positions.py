from cogito_edu import bulgarian
from cogito_edu.bulgarian.rules import partitions
from cogito_edu.running.packing import YES, rows_in, size_of
from cogito_edu.sets.bulgarian.is_final import packed_is_final
from cogito_edu.sets.bulgarian.step import packed_step
from cogito_edu.sets.positions import every_position, with_few_piles


def test_the_packed_positions_and_answers_are_those_of_the_rules():
    tables = every_position()
    positions = [piles for table in tables for piles in rows_in(table, bytes)]
    assert len(positions) == sum(map(size_of, tables)) == 89_134
    assert [bytes(piles) for table in tables for piles in rows_in(table)] == positions
    assert {tuple(piles[::-1]) for piles in positions} == set(partitions(45))
    assert list(map(tuple, with_few_piles())) == sorted(
        (piles for piles in partitions(45) if len(piles) <= 3), key=len
    )
    assert all(tuple(packed_step(piles)) == bulgarian.step(list(piles)) for piles in positions)
    assert [sorted(p) for p in positions if YES in packed_is_final(p)] == [list(range(1, 10))]
