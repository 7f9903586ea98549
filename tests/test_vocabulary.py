import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgservice.errors import InputError
from kgservice.vocabulary.blocklist import Blocklist
from kgservice.vocabulary.relations import triple_key
from kgservice.vocabulary.terms import concept_uri, differ_in_number_only, normalise, split_uri, term_uri

terms = st.text("abcAB 12.-_/+#'é", min_size=1, max_size=12).filter(lambda text: any(map(str.isalnum, text)))


@given(terms)
def test_a_term_survives_the_trip_through_its_uri(text):
    term = normalise(text)
    assert split_uri(concept_uri(term)) == (term, "en")
    assert term_uri(concept_uri(term)) == concept_uri(term)


@given(terms)
def test_case_and_spacing_do_not_make_another_term(text):
    assert normalise(f"  {text.upper()} ") == normalise(text)


def test_terms_that_differ_stay_distinct():
    names = ["C", "C++", "C#", ".NET", "net", "-5", "5", "1/2", "1 2", "A/C", "to-do", "do", '12"', "12'"]
    assert len({term_uri(name) for name in names}) == len(names)


def test_only_symmetric_triples_share_a_key_with_their_mirror():
    assert triple_key("cats", "RelatedTo", "dog") == triple_key("dogs", "RelatedTo", "cat")
    assert triple_key("cat", "Desires", "dog") != triple_key("dog", "Desires", "cat")


def test_blocking_covers_word_forms_and_phrases_but_not_other_words(block):
    block("pot; shelf  # Not for customers.")
    blocklist = Blocklist.load()
    assert all(map(blocklist.blocks_term, ["pot", "pots", "cooking pot", "shelves"]))
    assert not any(map(blocklist.blocks_term, ["potato", "spot", "pottery"]))


@pytest.mark.parametrize(
    ("head", "tail", "blocked"),
    [
        ("woman", "kitchen", True),
        ("lazy", "black people", True),
        ("wives", "cook", True),
        ("jewish banker", "greedy", True),
        ("black teenager", "steal", True),
        ("woman", "person", False),
        ("gay marriage", "legal", False),
        ("italian food", "tasty", False),
        ("pussy willow", "tree", False),
        ("black cat", "bad luck", False),
        ("racism", "injustice", False),
    ],
)
def test_generalisations_about_groups_are_blocked_and_neutral_talk_is_not(head, tail, blocked):
    assert Blocklist.load().blocks_edge(head, tail) is blocked


def test_an_unknown_section_of_the_blocklist_is_an_error(block):
    block("[banned]", "pot")
    with pytest.raises(InputError, match="Use one of: blocked"):
        Blocklist.load()


def test_irregular_plurals_differ_in_number_only():
    assert all(map(differ_in_number_only, ["child", "mice", "oak leaf"], ["children", "mouse", "oak leaves"]))
    assert not any(map(differ_in_number_only, ["driven", "tired"], ["drive", "tire"]))
