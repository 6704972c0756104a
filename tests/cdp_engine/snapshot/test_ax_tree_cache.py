"""`AXTreeCache` with synthetic nodes. No browser is needed."""

import itertools
import random
from dataclasses import replace

import pytest

from cdp_engine.snapshot.ax_node import NO_METADATA, AXNode, DomMetadata
from cdp_engine.snapshot.ax_tree_cache import AXTreeCache

ROOT = AXNode(1, "document", (2, 3))
BUTTON = AXNode(2, "button", (4,), "Save")
PARAGRAPH = AXNode(3, "paragraph", (5,))
BUTTON_TEXT = AXNode(4, "text", name="Save")
PARAGRAPH_TEXT = AXNode(5, "text", name="Draft")
TREE = [ROOT, BUTTON, PARAGRAPH, BUTTON_TEXT, PARAGRAPH_TEXT]


def build_cache(root, *descendants):
    """Return a cache in which the nodes are watched, and no change is pending."""
    cache = AXTreeCache()
    cache.put_root(root)
    cache.put(descendants)
    cache.pop_changed_ids()
    return cache


def apply_updates(cache, *nodes):
    for node in nodes:
        cache.queue_update(node)
    cache.apply_updates()


def get_unwatched_ids(cache, within=None):
    return {parent.id: child_ids for parent, child_ids in cache.find_unwatched_children(100, within)}


@pytest.fixture
def cache():
    return build_cache(*TREE)


def test_children_are_requested_level_by_level():
    cache = build_cache(ROOT)
    assert get_unwatched_ids(cache) == {1: [2, 3]}
    cache.put([BUTTON, PARAGRAPH])
    assert get_unwatched_ids(cache) == {2: [4], 3: [5]}
    assert cache.find_unwatched_children(1) == [(BUTTON, [4])]
    assert not cache.is_watched
    cache.put([BUTTON_TEXT, PARAGRAPH_TEXT])
    assert cache.is_watched


def test_within_restricts_requests_to_visible_elements():
    cache = build_cache(ROOT, BUTTON, PARAGRAPH)
    assert get_unwatched_ids(cache, within={3}) == {3: [5]}
    assert get_unwatched_ids(cache) == {2: [4], 3: [5]}


def test_put_skips_a_node_without_a_cached_parent(cache):
    cache.put([AXNode(99, "button")])
    assert 99 not in cache.nodes


def test_new_root_drops_the_previous_tree(cache):
    cache.put_root(AXNode(10, "document"))
    assert (list(cache.nodes), cache.parents) == ([10], {10: 0})


def test_replace_marks_only_different_nodes_as_changed(cache):
    cache.replace([*TREE[:-1], replace(PARAGRAPH_TEXT, name="Final")])
    assert cache.pop_changed_ids() == {5}
    assert cache.is_watched


def test_replace_watches_no_node():
    cache = AXTreeCache()
    cache.replace(TREE)
    assert list(cache.nodes.values()) == TREE
    assert not cache.is_root_watched


def test_clear_subscriptions_keeps_the_content(cache):
    cache.clear_subscriptions()
    assert list(cache.nodes.values()) == TREE
    cache.put_root(ROOT)
    assert get_unwatched_ids(cache) == {1: [2, 3]}


def test_update_is_queued_until_it_is_applied(cache):
    cache.queue_update(BUTTON)
    assert not cache.is_patched
    cache.queue_update(replace(BUTTON, name="Saved"))
    assert cache.is_patched and cache.nodes[2] == BUTTON
    cache.apply_updates()
    assert cache.nodes[2].name == "Saved"
    assert cache.pop_changed_ids() == {2}


def test_removed_child_is_dropped_with_its_subtree(cache):
    apply_updates(cache, replace(ROOT, children=(2,)))
    assert cache.nodes.keys() == cache.parents.keys() == {1, 2, 4}


def test_added_child_is_fetched_and_scanned(cache):
    apply_updates(cache, replace(ROOT, children=(2, 3, 6, 7)))
    assert get_unwatched_ids(cache) == {1: [6, 7]}
    cache.put([AXNode(6, "link"), AXNode(7, "text", name="New")])
    assert cache.pop_unscanned_nodes() == {6: True}


def test_moved_child_is_fetched_again_with_its_previous_parent(cache):
    apply_updates(cache, replace(BUTTON, children=(4, 5)))
    assert get_unwatched_ids(cache)[2] == [5]
    assert 5 not in cache.nodes
    assert cache.pop_dirty_nodes() == [3]


def test_child_that_is_removed_and_added_again_is_fetched_again(cache):
    apply_updates(cache, replace(ROOT, children=(2,)), ROOT)
    assert get_unwatched_ids(cache) == {1: [3]}
    assert 5 not in cache.nodes


@pytest.mark.parametrize("method_name", ["put", "replace"])
def test_reply_that_conflicts_with_a_queued_update_makes_the_node_dirty(cache, method_name):
    cache.queue_update(replace(BUTTON, name="Saved"))
    getattr(cache, method_name)(TREE)
    assert cache.pop_dirty_nodes() == [2]
    assert cache.pop_dirty_nodes() == []


def test_focused_nodes_and_sliders_are_invalidated_without_an_update():
    nodes = AXNode(2, "textbox", focused=True), AXNode(3, "slider"), AXNode(4, "button")
    cache = build_cache(AXNode(1, "document", (2, 3, 4)), *nodes)
    cache.invalidate_unreported_nodes()
    assert sorted(cache.pop_dirty_nodes()) == [2, 3]


@pytest.mark.parametrize(
    "update", [replace(PARAGRAPH_TEXT, name="Final"), replace(ROOT, children=(2,))], ids=["edited", "removed"]
)
def test_change_to_a_label_invalidates_the_labelled_node(update):
    cache = build_cache(ROOT, replace(BUTTON, name_source_ids=(3,)), *TREE[2:])
    apply_updates(cache, update)
    assert cache.pop_dirty_nodes() == [2]


def test_select_value_change_invalidates_its_options():
    select = AXNode(2, "combobox", (3,), value="Small")
    cache = build_cache(AXNode(1, "document", (2,)), select, AXNode(3, "option"))
    apply_updates(cache, replace(select, value="Large"))
    assert get_unwatched_ids(cache) == {2: [3]}


def test_radio_validity_change_invalidates_the_other_radios():
    cache = build_cache(ROOT, AXNode(2, "radio"), AXNode(3, "radio"))
    apply_updates(cache, AXNode(2, "radio", states=("invalid",)))
    assert 3 in cache.pop_dirty_nodes()


@pytest.mark.parametrize(("lineage", "expected_ids"), [([4, 2, 1], [2, 4]), ([5, 3, 1], [5]), ([99, 3, 1], [3])])
def test_mutation_invalidates_the_nearest_node_and_ancestors_named_from_content(cache, lineage, expected_ids):
    cache.invalidate_ancestors(lineage)
    assert sorted(cache.pop_dirty_nodes()) == expected_ids


def test_unstable_parent_ignores_updates_until_it_is_invalidated(cache):
    cache.put_unstable([replace(PARAGRAPH, children=(6,)), AXNode(6, "text", name="$1")])
    apply_updates(cache, replace(PARAGRAPH, children=(7,)))
    assert cache.nodes[3].children == (6,) and cache.is_watched
    cache.invalidate_unstable_nodes()
    assert get_unwatched_ids(cache) == {3: [6]}
    assert cache.pop_dirty_nodes() == [3]


def test_child_that_a_fetch_did_not_return_is_dropped():
    cache = build_cache(*TREE[:-1])
    cache.drop_missing_children(PARAGRAPH, [5])
    assert cache.nodes[3].children == ()
    assert cache.has_lost_nodes and cache.is_watched


def test_skipped_content_is_retained_until_it_is_released(cache):
    collapsed = replace(PARAGRAPH, children=())
    cache.retain_skipped_content([[3, 1]], {3: collapsed})
    apply_updates(cache, collapsed)
    cache.release_skipped_content({3}, has_stale_root=False)
    assert list(cache.nodes.values()) == TREE
    cache.release_skipped_content(set(), has_stale_root=True)
    assert get_unwatched_ids(cache) == {1: [3]}
    assert 5 not in cache.nodes


def test_invalidated_retained_node_releases_its_boundary(cache):
    cache.retain_skipped_content([[3, 1]], {3: replace(PARAGRAPH, children=())})
    cache.invalidate_subtrees([5])
    assert 5 in cache.nodes
    cache.release_skipped_content({3}, has_stale_root=False)
    assert get_unwatched_ids(cache) == {1: [3]}


def test_unread_skipped_content_has_a_placeholder_that_is_never_requested():
    cache = build_cache(AXNode(1, "document", (2,)), AXNode(2, "generic"))
    cache.mark_skipped_content_unread([2, 1])
    [placeholder_id] = cache.nodes[2].children
    assert placeholder_id not in cache.nodes and cache.is_watched


def test_aria_hidden_nodes_are_grouped_by_their_preceding_sibling(cache):
    cache.set_metadata(20, DomMetadata(host_id=1, preceding_ids=(99, 4), document_order=3))
    cache.set_metadata(21, DomMetadata(host_id=1, preceding_ids=(2,), document_order=2))
    cache.set_metadata(22, DomMetadata(host_id=1, document_order=1))
    assert cache.group_aria_hidden_nodes(1) == {0: [22], 2: [21, 20]}
    assert list(cache.iter_ancestors(20)) == [20, 1]
    cache.set_metadata(20, NO_METADATA)
    assert cache.group_aria_hidden_nodes(1) == {0: [22], 2: [21]}


def test_metadata_of_removed_nodes_is_pruned_only_in_bulk(cache):
    for node_ids, expected_ids in (([2, 100], {2, 100}), (range(100, 1200), {2})):
        for node_id in node_ids:
            cache.set_metadata(node_id, DomMetadata(clickable=True))
        cache.prune_metadata()
        assert cache.metadata.keys() == expected_ids


def test_set_listening_replaces_only_the_nodes_in_scope(cache):
    cache.set_click_listeners({2, 3}, lambda _: True)
    cache.pop_changed_ids()
    cache.set_click_listeners({4}, {2, 4}.__contains__)
    assert cache.click_listener_ids == {3, 4}
    assert cache.pop_changed_ids() == {2, 4}


class ModelTree:
    """A model of Chromium's tree. It reports changes only to watched nodes, and unwatches a detached subtree."""

    def __init__(self, cache, seed):
        self.cache, self.random = cache, random.Random(seed)
        self.nodes = {1: AXNode(1, "document")}
        self.watched_ids, self.detached_ids = set(), []
        self.counter = itertools.count(2)

    def get_subtree(self, root_id=1):
        nodes = [self.nodes[root_id]]
        for node in nodes:  # Extended during iteration.
            nodes += [self.nodes[child_id] for child_id in node.children]
        return nodes

    def mutate(self):
        mutations = [self.rename, self.insert, self.detach, self.reattach, self.move, self.finish_load]
        self.random.choices(mutations, weights=[6, 6, 2, 2, 4, 1])[0]()

    def rename(self):
        self.update(self.random.choice(list(self.nodes.values())), name=f"name {next(self.counter)}")

    def insert(self):
        node_id = next(self.counter)
        self.nodes[node_id] = AXNode(node_id, "group")
        self.attach(node_id)

    def detach(self):
        if parents := [node for node in self.get_subtree() if node.children]:
            parent = self.random.choice(parents)
            child_id = self.random.choice(parent.children)
            self.update(parent, children=tuple(other for other in parent.children if other != child_id))
            self.watched_ids -= {node.id for node in self.get_subtree(child_id)}
            self.detached_ids.append(child_id)

    def reattach(self):
        if self.detached_ids:
            self.attach(self.detached_ids.pop())

    def move(self):
        self.detach()
        self.reattach()

    def finish_load(self):
        self.watched_ids.clear()
        self.cache.clear_subscriptions()

    def attach(self, child_id):
        parent = self.random.choice(self.get_subtree())
        index = self.random.randint(0, len(parent.children))
        self.update(parent, children=(*parent.children[:index], child_id, *parent.children[index:]))

    def update(self, node, **changes):
        self.nodes[node.id] = replace(node, **changes)
        if node.id in self.watched_ids:
            self.cache.queue_update(self.nodes[node.id])

    def refresh_cache(self):
        """Serve the cache's requests, as `Document` and `AXFetcher` do."""
        cache = self.cache
        cache.apply_updates()
        if not cache.is_root_watched:
            self.watched_ids.add(1)
            cache.put_root(self.nodes[1])
        while True:
            if batch := cache.find_unwatched_children(3):
                for parent, _ in batch:
                    child_ids = self.nodes[parent.id].children
                    self.watched_ids.update(child_ids)
                    cache.put([self.nodes[child_id] for child_id in child_ids])
            elif dirty_ids := cache.pop_dirty_nodes():
                cache.put([self.nodes[node_id] for node_id in dirty_ids], watched=False)
            else:
                return


@pytest.mark.parametrize("seed", range(20))
def test_cache_equals_the_model_after_random_mutations(seed):
    cache = AXTreeCache()
    model, previous_nodes = ModelTree(cache, seed), {}
    for _ in range(60):
        for _ in range(model.random.randint(1, 5)):
            model.mutate()
        model.refresh_cache()
        expected_nodes = {node.id: node for node in model.get_subtree()}
        assert cache.nodes == expected_nodes
        assert cache.parents == {1: 0} | {child: node.id for node in expected_nodes.values() for child in node.children}
        assert model.watched_ids >= expected_nodes.keys()
        changed_ids = {node_id for node_id, node in expected_nodes.items() if previous_nodes.get(node_id) != node}
        assert cache.pop_changed_ids() >= changed_ids
        previous_nodes = expected_nodes
