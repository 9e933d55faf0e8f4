from cogito_edu import bulgarian
from cogito_edu.bulgarian.rules import partitions
from cogito_edu.course.bulgarian.is_final import packed_is_final
from cogito_edu.course.bulgarian.step import packed_step
from cogito_edu.course.packing import YES, pack, unpack
from cogito_edu.course.positions import every_position


def test_the_packed_positions_and_answers_are_those_of_the_rules():
    positions = every_position()
    assert len(positions) == 89_134
    assert set(map(tuple, unpack(pack(positions)))) == set(partitions(45))
    assert all(tuple(packed_step(piles)) == bulgarian.step(list(piles)) for piles in positions)
    assert [sorted(p) for p in positions if packed_is_final(p) == YES] == [list(range(1, 10))]
