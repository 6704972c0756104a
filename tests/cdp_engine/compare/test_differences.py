from cdp_engine.compare.differences import find_missing_text
from cdp_engine.compare.parsed_snapshot import ParsedSnapshot, Passage


def test_a_text_run_that_occurs_too_few_times_is_missing():
    def create_snapshot(*passages):
        return ParsedSnapshot("", 0, {}, list(passages))

    theirs = create_snapshot(Passage("Paid"), Passage("Paid"), Passage("a b"), Passage("Paid", is_name=True))
    assert find_missing_text(theirs, create_snapshot(Passage("Paid | a"), Passage("b"))) == [Passage("Paid")]
