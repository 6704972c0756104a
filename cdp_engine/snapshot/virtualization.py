"""Grids and lists as they are displayed: the order of their items, and how many of those are rendered.

A virtualized collection keeps only some items in the DOM, recycles their elements out of order, and may split a row
over several containers for pinned columns.
"""

from bisect import bisect_left
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ..utils import aria_roles
from .ax_node import NO_METADATA, AXNode, DomMetadata
from .ax_tree_cache import AXTreeCache
from .extent import UNKNOWN_COUNT, Extent

UNRENDERED_CELL_TEXT = "(not rendered)"

_ITEM_ROLES = {
    **dict.fromkeys(aria_roles.TABLES, frozenset({"row"})),
    "feed": frozenset({"article"}),
    "list": frozenset({"listitem"}),
    "listbox": frozenset({"option"}),
    "menu": frozenset({"menuitem", "menuitemcheckbox", "menuitemradio"}),
    "tree": frozenset({"treeitem"}),
    "row": aria_roles.CELLS,
}
_ANY_ITEM_ROLE = frozenset[str]().union(*_ITEM_ROLES.values())


@dataclass(slots=True)
class _Items:
    ids: list[int] = field(default_factory=list)
    has_unread_nodes: bool = False


class CollectionLayout:
    """The display order and extents of collections, valid until `ax_cache` changes.

    Call `arrange` on a node before reading its children or those of its descendants.
    """

    def __init__(self, ax_cache: AXTreeCache) -> None:
        self._ax_cache = ax_cache
        self.children: dict[int, list[int]] = {}
        """The children of the nodes whose display order differs from the cached order."""
        self.extents: dict[int, tuple[Extent, ...]] = {}
        """By collection, the dimensions that are not fully rendered."""
        self.missing_cell_counts: dict[int, int] = {}
        """By cell, how many columns directly before it are rendered in other rows but not in its own."""
        self.spanned_column_counts: dict[int, int] = {}
        """By cell, how many more rendered columns it spans."""
        self._parents = ChainMap({}, ax_cache.parents)
        self._modified_ids: set[int] = set()
        collection_metadata = {
            node_id: metadata for node_id, metadata in ax_cache.metadata.items() if metadata.describes_collection
        }
        self.is_needed = bool(collection_metadata)
        self._positioned_parents = {
            ax_cache.parents.get(key)
            for key, metadata in collection_metadata.items()
            if metadata.offset_top is not None
        }

    def arrange(self, node: AXNode) -> set[int]:
        """Order and measure the items of `node`. Return the ids of the nodes whose children were modified."""
        self._modified_ids = set()
        self._sort_by_position(node.id)
        if node.role == "row":
            self._sort_siblings(node.id, self._find_items(node).ids, lambda cell: self._get_metadata(cell).column_index)
        elif node.role in aria_roles.TABLES:
            self._arrange_table(node)
        elif node.role in _ITEM_ROLES:
            self._arrange_set(node, self._find_items(node))
        if count := self._get_metadata(node.id).rendered_item_count:
            self.extents.setdefault(node.id, (Extent("items", count, UNKNOWN_COUNT),))
        return self._modified_ids

    def get_children(self, node: AXNode) -> Sequence[int]:
        return self.children.get(node.id, node.children)

    def has_adopted_children(self, node_id: int) -> bool:
        """Whether some of the node's children have another parent in the cache."""
        return any(self._ax_cache.parents.get(child, node_id) != node_id for child in self.children.get(node_id, ()))

    def get_enclosing_extents(self, node_id: int) -> tuple[Extent, ...]:
        """The extents of the collection in which `node_id` is a container of items, such as a row group."""
        for ancestor in filter(None, map(self._ax_cache.nodes.get, self._ax_cache.iter_ancestors(node_id))):
            if ancestor.id != node_id and ancestor.id in self.extents:
                return self.extents[ancestor.id] if self._find_items(ancestor, within=node_id).ids else ()
            if ancestor.role in _ANY_ITEM_ROLE:
                break
        return ()

    def _get_metadata(self, node_id: int) -> DomMetadata:
        return self._ax_cache.metadata.get(node_id, NO_METADATA)

    def _get_own_children(self, node_id: int) -> list[int]:
        """The node's children, except those that have since moved to another parent."""
        if node_id in self.children:
            return self.children[node_id]
        ax_cache = self._ax_cache
        return [child for child in ax_cache.nodes[node_id].children if ax_cache.parents.get(child, node_id) == node_id]

    def _set_children(self, node_id: int, children: list[int]) -> None:
        self.children[node_id] = children
        self._parents.update(dict.fromkeys(children, node_id))
        self._modified_ids.add(node_id)

    def _find_items(self, collection: AXNode, within: int = 0) -> _Items:
        items, item_roles = _Items(), _ITEM_ROLES.get(collection.role, ())
        stack = self._get_own_children(within or collection.id)[::-1]
        while stack:
            if not (node := self._ax_cache.nodes.get(stack.pop())):
                items.has_unread_nodes = True
                continue
            if node.role in item_roles:
                items.ids.append(node.id)
            if node.role == "treeitem" or not (node.role in item_roles or node.role in _ITEM_ROLES):
                self._sort_by_position(node.id)
                stack += reversed(self._get_own_children(node.id))
        return items

    def _sort_by_position(self, parent_id: int) -> None:
        if parent_id in self._positioned_parents:
            self._positioned_parents.remove(parent_id)
            metadata = {child: self._get_metadata(child) for child in self._get_own_children(parent_id)}
            positions = {
                child: (item.offset_top, item.offset_start)
                for child, item in metadata.items()
                if item.offset_top is not None
            }
            self._sort_children(parent_id, positions)

    def _sort_children[Key: (int, tuple[int, int])](self, parent_id: int, keys: dict[int, Key]) -> None:
        """Children that are not in `keys` keep their indexes."""
        children = self._get_own_children(parent_id)
        sorted_ids = iter(sorted((child for child in children if child in keys), key=keys.__getitem__))
        if (result := [next(sorted_ids) if child in keys else child for child in children]) != children:
            self._set_children(parent_id, result)

    def _sort_siblings(self, root_id: int, item_ids: list[int], get_index: Callable[[int], int]) -> None:
        """Sort within each parent. Repeated indexes or mixed levels mean several sets, which indexes cannot order."""
        indexes = {item_id: index for item_id in item_ids if (index := get_index(item_id))}
        if _is_sorted(indexes.values()):
            return
        by_parent: defaultdict[int, dict[int, int]] = defaultdict(dict)
        levels: defaultdict[int, set[int]] = defaultdict(set)
        for item_id, wrapper_id in self._find_wrappers(root_id, item_ids).items():
            if item_id in indexes:
                by_parent[self._parents[wrapper_id]][wrapper_id] = indexes[item_id]
                levels[self._parents[wrapper_id]].add(_get_level(self._ax_cache.nodes[item_id]))
        for parent_id, keys in by_parent.items():
            if len(set(keys.values())) == len(keys) and len(levels[parent_id]) == 1:
                self._sort_children(parent_id, keys)

    def _find_wrappers(self, root_id: int, item_ids: list[int]) -> dict[int, int]:
        """For each item, the outermost node below `root_id` that holds no other item. The two move together."""
        parents, items = self._parents, set(item_ids)
        item_counts: defaultdict[int, int] = defaultdict(int)
        for item_id in item_ids:
            node_id = item_id
            while node_id and node_id != root_id:
                item_counts[node_id] += 1
                node_id = parents[node_id]
        wrappers = {}
        for item_id in item_ids:
            node_id = item_id
            while (parent := parents[node_id]) and parent != root_id and parent not in items:
                if item_counts[parent] != item_counts[item_id]:
                    break
                node_id = parent
            wrappers[item_id] = node_id
        return wrappers

    def _arrange_set(self, collection: AXNode, items: _Items) -> None:
        levels = {item_id: _get_level(self._ax_cache.nodes[item_id]) for item_id in items.ids}
        self._sort_siblings(collection.id, items.ids, lambda item_id: self._get_metadata(item_id).position_in_set)
        sets = self._split_into_sets(levels)
        sizes = [self._get_metadata(members[0]).set_size or len(members) for members in sets]
        if size := self._get_metadata(collection.id).set_size:
            sizes = [size]
        total = UNKNOWN_COUNT if UNKNOWN_COUNT in sizes else sum(sizes)
        if total == UNKNOWN_COUNT or total > len(items.ids):
            indexes = [self._get_metadata(item_id).position_in_set for item_id in items.ids] if len(sets) == 1 else []
            extent = Extent(
                "rows" if collection.role in aria_roles.TABLES else "items",
                len(items.ids),
                total,
                tuple(filter(None, indexes)),
                items.has_unread_nodes,
                is_total_count_minimum=total > 0 and any(level > 1 for level in levels.values()),
            )
            self.extents[collection.id] = (extent,)

    def _split_into_sets(self, levels: dict[int, int]) -> list[list[int]]:
        """A set ends at an item of a lower level, at another `aria-setsize`, or when an `aria-posinset` repeats."""
        sets: list[list[int]] = []
        open_sets: dict[tuple[int, int], tuple[list[int], set[int]]] = {}
        for item_id, level in levels.items():
            metadata = self._get_metadata(item_id)
            open_sets = {key: value for key, value in open_sets.items() if key[0] <= level}
            key = level, metadata.set_size
            if key not in open_sets or (metadata.position_in_set and metadata.position_in_set in open_sets[key][1]):
                open_sets[key] = [], set()
                sets.append(open_sets[key][0])
            open_sets[key][0].append(item_id)
            open_sets[key][1].add(metadata.position_in_set)
        return sets

    def _arrange_table(self, table: AXNode) -> None:
        items, metadata = self._find_items(table), self._get_metadata(table.id)
        indexes = {row_id: self._get_row_index(row_id) for row_id in items.ids}
        if not _is_sorted(filter(None, indexes.values())):
            items.ids = self._merge_rows(indexes)
            self._sort_rows(table.id, {row_id: indexes[row_id] for row_id in items.ids})
        if not metadata.row_count and table.role == "treegrid":
            self._arrange_set(table, items)
        extents = list(self.extents.get(table.id, ()))
        if metadata.row_count == UNKNOWN_COUNT or metadata.row_count > len(items.ids):
            row_indexes = tuple(filter(None, indexes.values()))
            extents.append(Extent("rows", len(items.ids), metadata.row_count, row_indexes, items.has_unread_nodes))
        if metadata.column_count and items.ids:
            # A fully rendered table may be large, so its first and last rows decide whether to measure all of them.
            samples = (self._find_items(self._ax_cache.nodes[row_id]) for row_id in (items.ids[0], items.ids[-1]))
            if metadata.column_count == UNKNOWN_COUNT or any(len(row.ids) < metadata.column_count for row in samples):
                extents += self._arrange_columns(items.ids, metadata.column_count)
        if extents:
            self.extents[table.id] = tuple(extents)

    def _arrange_columns(self, row_ids: list[int], column_count: int) -> list[Extent]:
        """Align the cells of rows that render different columns, as when only the focused cell is kept."""
        rows = [self._find_items(self._ax_cache.nodes[row_id]) for row_id in row_ids]
        columns = sorted({self._get_metadata(cell).column_index for row in rows for cell in row.ids} - {0})
        for row in rows:
            cells = sorted((self._get_metadata(cell).column_index, cell) for cell in row.ids)
            if row.has_unread_nodes or not all(index for index, _ in cells):
                continue
            end = 0
            for index, cell in cells:
                start = bisect_left(columns, index)
                if start > end:
                    self.missing_cell_counts[cell] = start - end
                    self._modified_ids.add(self._parents[cell])
                end = bisect_left(columns, index + self._get_metadata(cell).column_span)
                self.spanned_column_counts[cell] = end - start - 1
        rendered_count = max(len(columns), *(len(row.ids) for row in rows))
        if rendered_count >= column_count > 0:
            return []
        is_minimum = all(row.has_unread_nodes for row in rows)
        return [Extent("columns", rendered_count, column_count, tuple(columns), is_minimum)]

    def _get_row_index(self, row_id: int) -> int:
        """ARIA allows `aria-rowindex` on the row or on its cells."""
        cells = self._ax_cache.nodes[row_id].children
        return self._get_metadata(row_id).row_index or (self._get_metadata(cells[0]).row_index if cells else 0)

    def _merge_rows(self, indexes: dict[int, int]) -> list[int]:
        """Move the cells of a split row into its first fragment. Returns the rows that remain."""
        remaining: list[int] = []
        by_index: defaultdict[int, list[int]] = defaultdict(list)
        for row_id, index in indexes.items():
            first_id = next((other for other in by_index[index] if self._are_fragments(other, row_id)), None)
            if first_id is None:
                remaining.append(row_id)
                by_index[index] += [row_id] if index else []
                continue
            self._sort_by_position(first_id)
            self._sort_by_position(row_id)
            self._set_children(first_id, [*self._get_own_children(first_id), *self._get_own_children(row_id)])
            parent_id = self._parents[row_id]
            self._set_children(parent_id, [child for child in self._get_own_children(parent_id) if child != row_id])
        return remaining

    def _are_fragments(self, first_id: int, second_id: int) -> bool:
        """Whether two rows with one `aria-rowindex` are one row. Some tables restart the index in each row group."""
        ax_cache = self._ax_cache
        if ax_cache.aria_hidden_nodes.get(second_id):
            return False
        first, second = (
            [self._get_metadata(cell).column_index for cell in self._find_items(ax_cache.nodes[row_id]).ids]
            for row_id in (first_id, second_id)
        )
        if all(first) and all(second):
            return set(first).isdisjoint(second)
        top = self._get_metadata(first_id).offset_top
        return top is not None and top == self._get_metadata(second_id).offset_top

    def _sort_rows(self, table_id: int, indexes: dict[int, int]) -> None:
        """With unique indexes, rows also move between containers: full-width rows may have one of their own."""
        keys = {row_id: index for row_id, index in indexes.items() if index}
        if len(set(keys.values())) < len(keys):
            self._sort_siblings(table_id, list(indexes), indexes.__getitem__)
        elif not _is_sorted(keys.values()):
            wrappers = self._find_wrappers(table_id, list(indexes))
            sorted_ids = sorted(keys, key=keys.__getitem__)
            moves = {wrappers[old]: wrappers[new] for old, new in zip(keys, sorted_ids, strict=True) if old != new}
            for parent_id in {self._parents[wrapper_id] for wrapper_id in moves}:
                self._set_children(parent_id, [moves.get(child, child) for child in self._get_own_children(parent_id)])


def _is_sorted(indexes: Iterable[int]) -> bool:
    values = list(indexes)
    return values == sorted(set(values))


def _get_level(node: AXNode) -> int:
    return next((int(state.removeprefix("level=")) for state in node.states if state.startswith("level=")), 1)
