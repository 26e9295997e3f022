from learners.views.contexts import contexts

NAMES = ["Vorna", "Quorn", "Wexham"]


def patterns(mind, line):
    index = mind([f"{line.format(name)}\n\nWe left." for name in NAMES]).index
    view, row = index.view(contexts), index.concepts.meanings(["Vorna"])["Vorna"]
    return {view.text(index.stream, at) for at in view.counts[row].indices}


def test_a_heading_is_no_context_but_for_its_words(mind):
    assert patterns(mind, "4.2 {}") == set()


def test_a_number_in_a_sentence_is_a_context(mind):
    assert "# _" in patterns(mind, "It costs 12 {} today.")
