from cogito_edu.authoring.site.printing import MAX_CHARACTERS, OutputThrottle


def printed(texts):
    sent = []
    printer = OutputThrottle(sent.append)
    for text in texts:
        printer.write(text)
    return printer, sent


def test_a_little_is_shown_at_once():
    assert printed(["a", "\n"])[1] == ["a", "\n"]


def test_much_is_shown_whole_in_few_pieces():
    lines = [f"{n}\n" for n in range(20_000)]
    printer, sent = printed(lines)
    printer.flush()
    assert "".join(sent) == "".join(lines)
    assert len(sent) < 200


def test_too_much_is_cut_and_the_next_cell_starts_afresh():
    printer, sent = printed(["x" * (MAX_CHARACTERS + 1), "lost"])
    assert "".join(sent).count("x") == MAX_CHARACTERS
    assert sent[-1].endswith("The rest is not shown.]\n")
    printer.start_cell()
    printer.write("next")
    assert sent[-1] == "next"
