"""The results of the in-page functions. Lengths are in CSS pixels."""

from typing import Any, Literal, NotRequired, TypedDict

from .call import NodeIndex

type Rect = tuple[float, float, float, float]
"""x, y, width and height."""

type Failure = Literal["gone", "hidden", "disabled", "moving", "outside", "inert", "covered"]
type ValueSource = Literal["checked", "label", "labels", "number", "text", "value"]


class Coordinates(TypedDict):
    x: float
    y: float


class MetadataReport(TypedDict):
    metadata: list[tuple[NodeIndex, list[NodeIndex], dict[str, Any]]]
    """A node; its host and then its preceding nodes, if it has a host; and its other `DomMetadata` fields."""
    elementCount: int
    listenerRoots: list[NodeIndex]
    """The subtrees whose click listeners must be queried."""
    hasAutoElements: bool


class DomScanReport(MetadataReport):
    """See `DomScanResult`."""

    listenerTargets: list[NodeIndex]
    """The elements whose own click listeners must be queried."""
    hasMutated: bool
    hasOverflowed: bool
    modifiedLineages: list[list[NodeIndex]]
    invalidatedRoots: list[NodeIndex]
    transientMessages: list[str]


class RevealReport(MetadataReport):
    revealed: list[NodeIndex]


class SkippedContentReport(TypedDict):
    version: int
    lineages: list[list[NodeIndex]] | None
    """Each skipped root, then its ancestors if they were requested. None if the caller's version is current."""
    newlyRendered: list[list[NodeIndex]]
    """The lineages of the elements that have stopped skipping their content."""
    staleIndexes: list[int]
    """The indexes of the skipped roots whose retained content is missing or stale."""


class ViewportElements(TypedDict):
    inViewport: list[NodeIndex]
    priority: list[NodeIndex]


class Actionability(TypedDict):
    failure: NotRequired[Failure | None]
    blocker: NotRequired[str]
    """A description of the element that covers the target."""


class ClickPoint(Actionability, Coordinates):
    """With a `failure`, it has only the keys of `Actionability`."""

    hasScrolled: bool
    isFrameElement: bool


class InterceptorResult(TypedDict):
    wrongTarget: str
    """A description of what the cancelled input would have reached. Empty if none was cancelled."""
    wasReceived: bool
    isUnobservable: bool
    """Whether the input may have arrived where no listener of this document runs."""
    lostClickReason: str
    """Why a press produced no click event, if it did not."""
    hasRetainedText: bool
    """Whether the field kept typed text from one key to the next."""


class DragState(TypedDict):
    hasStarted: bool
    hasArrived: bool
    isAccepted: bool


class ScrollResult(TypedDict):
    offset: int
    maxOffset: int
    distance: int


class FieldState(Actionability):
    kind: str
    """Either "text", "scripted" for an input whose value cannot be typed, or the same as `type`."""
    type: str
    """An input's type, or another element's tag."""
    name: str
    value: str | None
    format: str
    """For a "scripted" field, a phrase that describes a valid value."""
    maxLength: int
    """-1 if there is none."""
    checked: bool | None
    isMixed: bool
    isPassword: bool
    isReadOnly: bool
    isContentEditable: bool
    isCodeEditor: bool
    isCombobox: bool


class ControlValues(TypedDict):
    values: dict[ValueSource, str]
    isSecret: bool
    isDetached: bool


class SetValueResult(TypedDict):
    isRejected: bool
    nearestValue: str
    """For a range input that rejected the value. Otherwise empty."""


class OptionsSelected(TypedDict):
    status: Literal["selected"]
    labels: list[str]
    currentLabels: list[str] | None
    """After the page's change listeners have run. None if they removed the select."""


class OptionMissing(TypedDict):
    status: Literal["missing"]
    value: str
    optionCount: int
    labels: list[str]
    """Some of the options, those that resemble `value` first."""


class OptionDisabled(TypedDict):
    status: Literal["disabled"]
    label: str


class SelectNotMultiple(TypedDict):
    status: Literal["notMultiple"]


type SelectResult = OptionsSelected | OptionMissing | OptionDisabled | SelectNotMultiple


class SettleReport(TypedDict):
    """The lists hold labels of work, such as "an animation"."""

    pending: list[str]
    unawaited: list[str]
    waited: list[str]
    expectsDownload: bool


class QueryResult(TypedDict):
    matches: list[NodeIndex]
    isInvalid: bool
    """Whether a selector or a pattern has a syntax error."""


class VisibleTextMatch(TypedDict):
    candidateIndex: int
    isUnique: bool
    """Whether that candidate matches no other element."""


class VisibleTextResult(TypedDict):
    match: VisibleTextMatch | None
    text: str
    """The text of the matching element, or else of the nearest miss."""


class ScrollContainerCandidate(TypedDict):
    element: NodeIndex
    isFrame: bool


class ScrollContainers(TypedDict):
    pageScrolls: bool
    containers: list[ScrollContainerCandidate]


class ScrollCapture(TypedDict):
    scrollport: Rect
    scrollRange: float


class Tile(TypedDict):
    scrollLeft: float
    scrollTop: float
    bottom: float
    """The content's y at which the part that no overlay covers ends."""
    isAtEnd: bool
