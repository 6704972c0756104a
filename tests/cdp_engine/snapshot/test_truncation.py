import itertools
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from cdp_engine.snapshot.refs import Fold, RefCounter, RefMap, get_node_id
from cdp_engine.snapshot.renderer import NodeRenderer
from cdp_engine.snapshot.snapshot_node import SnapshotNode, walk_paths
from cdp_engine.snapshot.truncation import Scope, TruncatedView
from cdp_engine.utils.text import get_byte_size

ROLES = [
    "main",
    "list",
    "listitem",
    "table",
    "row",
    "dialog",
    "alert",
    "heading",
    "button",
    "combobox",
    "option",
    "text",
]
FILLERS = ["", "", "word ", "亀🐢", '\n"\\', "[ref=e1]"]
BUDGETS = st.sampled_from([500, 1000, 4000])


@st.composite
def draw_tree(draw):
    """A tree in which each node has a unique marker, and a random set of visible keys."""
    random, numbers = draw(st.randoms(use_true_random=True)), itertools.count(1)

    def build_node(depth):
        number, role = next(numbers), random.choice(ROLES)
        child_count = 0 if role == "text" or number > 120 else random.choice([0, 0, 1, 2, 3, 30 if depth < 2 else 1])
        is_text = role == "text" or (not child_count and random.random() < 0.5)
        text = f"#{number}#" + random.choice(FILLERS) * random.choice([1, 1, 1, 8, 8, 300 if is_text else 20])
        return SnapshotNode(
            (1, number),
            role,
            **{"text" if is_text else "name": text},
            states=random.choice([(), (), (), ("invalid",), ("selected",)]),
            children=[build_node(depth + 1) for _ in range(child_count)],
            has_ref=role != "text",
            focused=random.random() < 0.02,
        )

    root = SnapshotNode((1, 0), "document", children=[build_node(0) for _ in range(random.randint(1, 8))])
    return root, {node.key for node in root.walk() if random.random() < 0.5}


def render_view(scope, refs, budget, visible_keys=None):
    view = TruncatedView(scope, NodeRenderer(refs), budget)
    if visible_keys is None:
        view.show_outline()
        view.show_in_order()
    else:
        view.show_by_priority(visible_keys)
    return view.render()


@settings(max_examples=25)
@given(draw_tree(), BUDGETS, st.sampled_from([1, 95, 99_990]))
def test_views_fit_the_budget_and_their_folds_reach_every_node(tree, budget, first_ref):
    root, visible_keys = tree
    refs, paths = RefMap(RefCounter(first_ref)), {get_node_id(path[-1]): path for path in walk_paths((root,))}
    views, opened = [render_view(Scope((root,)), refs, budget, visible_keys)], set()
    for text in views:  # Extended during iteration.
        assert get_byte_size(text) <= budget
        for fold in map(refs.resolve, re.findall(r"\[ref=(\w+)\]", text)):
            if isinstance(fold, Fold) and fold not in opened:
                opened.add(fold)
                views.append(render_view(Scope.from_fold(paths[fold.parent], fold), refs, budget))
    all_text = "\n".join(views)
    assert [node.key for node in root.walk() if node is not root and f"#{node.key[1]}#" not in all_text] == []


@given(st.text("ab 亀🐢", min_size=1, max_size=40), st.integers(1, 200), BUDGETS)
def test_folds_of_a_long_text_concatenate_to_that_text(unit, repeat_count, budget):
    node, refs, collected = SnapshotNode((1, 1), "text", text=unit * repeat_count), RefMap(), ""
    root = SnapshotNode((1, 0), "document", children=[node])
    text = render_view(Scope((root,)), refs, budget, set())
    previous_text = ""
    while True:
        assert get_byte_size(text) <= budget
        part, ref = re.fullmatch(r"- (?:text: )?(.*?)(?:… \d+ more \w+ \[ref=(\w+)\])?", text).groups()
        assert part or text != previous_text, "Opening the fold showed the same fold."
        collected, previous_text = collected + part, text
        if not ref:
            break
        fold = refs.resolve(ref)
        text = render_view(Scope.from_fold((root, node) if fold.offset else (root,), fold), refs, budget)
    assert collected == node.text
