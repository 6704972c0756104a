"""A call to an in-page function, as a value. `IsolatedWorld` executes it."""

from dataclasses import KW_ONLY, dataclass

type NodeIndex = int
"""An index into the node ids of a `WithNodes` result."""

type WithNodes[Value] = tuple[Value, list[int]]
"""A value, and the backend node ids to which its `NodeIndex` members refer."""


@dataclass(frozen=True, slots=True)
class Handle:
    """A node as an argument."""

    object_id: str


@dataclass(frozen=True, slots=True)
class InjectedCall[Result]:
    function_name: str
    arguments: tuple[object, ...] = ()
    _: KW_ONLY
    awaits_promise: bool = False
    """Calls that await no promise are answered in the order in which they were sent."""
    returns_nodes: bool = False
    """Whether `Result` is a `WithNodes`."""
