"""The typed facade of js/isolated_world.js: one function for each of its exports, which the modules document.

A function only builds its call. `IsolatedWorld`, `Element` and `InputDispatcher` execute it.
"""

from collections.abc import Sequence
from typing import Any

from .call import Handle, InjectedCall, NodeIndex, WithNodes
from .results import (
    ClickPoint,
    ControlValues,
    Coordinates,
    DomScanReport,
    DragState,
    Failure,
    FieldState,
    InterceptorResult,
    MetadataReport,
    QueryResult,
    Rect,
    RevealReport,
    ScrollCapture,
    ScrollContainers,
    ScrollResult,
    SelectResult,
    SettleReport,
    SetValueResult,
    SkippedContentReport,
    Tile,
    ViewportElements,
    VisibleTextResult,
)

type Serialized = dict[str, Any]
"""A `LocatorPart` or a text pattern, as `dataclasses.asdict` gives it."""


# DOM scan


def scan_dom(
    *, is_full_scan: bool, test_id_attribute: str, was_reported: bool
) -> InjectedCall[WithNodes[DomScanReport]]:
    return InjectedCall("scanDom", (is_full_scan, test_id_attribute, was_reported), returns_nodes=True)


def scan_nodes(are_new: Sequence[bool], *nodes: Handle) -> InjectedCall[WithNodes[MetadataReport]]:
    """Without `nodes`, scans the whole document."""
    return InjectedCall("scanNodes", (are_new, *nodes), returns_nodes=True)


def check_skipped_content(
    *, compare_all_styles: bool, with_lineages: bool, known_version: int
) -> InjectedCall[WithNodes[SkippedContentReport]]:
    return InjectedCall("checkSkippedContent", (compare_all_styles, with_lineages, known_version), returns_nodes=True)


def reveal_skipped_content(indexes: Sequence[int]) -> InjectedCall[WithNodes[RevealReport]]:
    return InjectedCall("revealSkippedContent", (indexes,), returns_nodes=True)


def restore_skipped_content() -> InjectedCall[None]:
    return InjectedCall("restoreSkippedContent")


def pause_page() -> InjectedCall[None]:
    """Runs a `debugger` statement, so the reply arrives when the page resumes."""
    return InjectedCall("pausePage")


def find_viewport_elements(*, include_priority: bool) -> InjectedCall[WithNodes[ViewportElements]]:
    return InjectedCall("findViewportElements", (include_priority,), returns_nodes=True)


def get_viewport_boxes(*elements: Handle) -> InjectedCall[WithNodes[list[Rect]]]:
    return InjectedCall("getViewportBoxes", elements, returns_nodes=True)


def get_viewport_size() -> InjectedCall[tuple[float, float]]:
    return InjectedCall("getViewportSize")


# Elements


def describe_element(element: Handle) -> InjectedCall[str]:
    return InjectedCall("describeElement", (element,))


def get_visible_text(element: Handle) -> InjectedCall[str]:
    return InjectedCall("getVisibleText", (element,))


def check_actionability(element: Handle, *, must_be_enabled: bool) -> InjectedCall[Failure | None]:
    return InjectedCall("checkActionability", (element, must_be_enabled))


# Pointer input


def find_click_point(element: Handle, *, intercept: bool) -> InjectedCall[ClickPoint]:
    """With `intercept`, the element must be enabled, and an interceptor is installed for it."""
    return InjectedCall("findClickPoint", (element, intercept))


def find_frame_click_point(frame: Handle, x: float, y: float, *, intercept: bool) -> InjectedCall[ClickPoint]:
    """Like `find_click_point`, for a point in the viewport of `frame`."""
    return InjectedCall("findFrameClickPoint", (frame, x, y, intercept))


def map_point_from_frame(frame: Handle, x: float, y: float) -> InjectedCall[Coordinates]:
    return InjectedCall("mapPointFromFrame", (frame, x, y))


def map_point_to_visual_viewport(x: float, y: float) -> InjectedCall[Coordinates]:
    return InjectedCall("mapPointToVisualViewport", (x, y))


def scroll_into_view(element: Handle) -> InjectedCall[Coordinates]:
    """Gives the center of the element's part in the viewport, even if it is covered."""
    return InjectedCall("scrollIntoView", (element,))


def scroll_container(
    element: Handle | None, is_vertical: bool, sign: int, amount: float | None
) -> InjectedCall[ScrollResult]:
    """None for `element` means the page's main scroller, and for `amount` most of the scrollport."""
    return InjectedCall("scrollContainer", (element, is_vertical, sign, amount), awaits_promise=True)


def get_drag_state() -> InjectedCall[DragState]:
    return InjectedCall("getDragState")


# Interception and delivery


def intercept_text(field: Handle) -> InjectedCall[None]:
    return InjectedCall("interceptText", (field,))


def block_text() -> InjectedCall[None]:
    return InjectedCall("blockText")


def block_pointer() -> InjectedCall[None]:
    return InjectedCall("blockPointer")


def remove_interceptor() -> InjectedCall[InterceptorResult]:
    return InjectedCall("removeInterceptor")


def has_received_input() -> InjectedCall[bool]:
    return InjectedCall("hasReceivedInput")


def take_move_fall_through() -> InjectedCall[bool]:
    """Whether the last move went to the element of an out-of-process frame that is not painted yet."""
    return InjectedCall("takeMoveFallThrough")


def get_input_probe_points(x: float, y: float) -> InjectedCall[list[tuple[float, float]]]:
    """Those of the point and the viewport's corners at which the document would receive a move."""
    return InjectedCall("getInputProbePoints", (x, y))


# Form controls


def get_field_state(target: Handle) -> InjectedCall[FieldState]:
    return InjectedCall("getFieldState", (target,))


def get_focused_field_state(target: Handle) -> InjectedCall[FieldState]:
    """Focuses the field first."""
    return InjectedCall("getFocusedFieldState", (target,))


def get_field_value(target: Handle) -> InjectedCall[str | None]:
    """None if the field is detached."""
    return InjectedCall("getFieldValue", (target,))


def get_control_values(target: Handle) -> InjectedCall[ControlValues]:
    return InjectedCall("getControlValues", (target,))


def focus_field(target: Handle, *, replace: bool) -> InjectedCall[str | None]:
    """Also installs an interceptor. Gives a description of the element that has the focus instead, if any."""
    return InjectedCall("focusField", (target, replace))


def set_input_value(target: Handle, text: str) -> InjectedCall[SetValueResult]:
    return InjectedCall("setInputValue", (target, text))


def paste_text(target: Handle, text: str) -> InjectedCall[None]:
    return InjectedCall("pasteText", (target, text))


def mark_secret_value(target: Handle, value: str) -> InjectedCall[None]:
    return InjectedCall("markSecretValue", (target, value))


def select_options(target: Handle, values: Sequence[str]) -> InjectedCall[SelectResult]:
    return InjectedCall("selectOptions", (target, values))


def get_selected_labels(target: Handle) -> InjectedCall[list[str] | None]:
    """None if the select is detached."""
    return InjectedCall("getSelectedLabels", (target,))


def get_controlled_options(combobox: Handle) -> InjectedCall[WithNodes[list[NodeIndex]]]:
    return InjectedCall("getControlledOptions", (combobox,), returns_nodes=True)


# Settling


def arm_tracking() -> InjectedCall[None]:
    return InjectedCall("armTracking")


def disarm_tracking() -> InjectedCall[None]:
    return InjectedCall("disarmTracking")


def has_pending_work() -> InjectedCall[bool]:
    return InjectedCall("hasPendingWork")


def wait_for_settled(timeout_ms: float) -> InjectedCall[SettleReport]:
    return InjectedCall("waitForSettled", (timeout_ms,), awaits_promise=True)


def wait_for_task() -> InjectedCall[None]:
    return InjectedCall("waitForTask", awaits_promise=True)


def wait_for_animation_frame() -> InjectedCall[object]:
    return InjectedCall("waitForAnimationFrame", awaits_promise=True)


def wait_for_paint() -> InjectedCall[None]:
    return InjectedCall("waitForPaint", awaits_promise=True)


# Locators


def query_locator(
    parts: Sequence[Serialized], max_count: int, *ax_matches: Handle | None
) -> InjectedCall[WithNodes[QueryResult]]:
    """A role part also matches the elements of `ax_matches` that its `axMatchIndexes` select."""
    return InjectedCall("queryLocator", (parts, max_count, *ax_matches), returns_nodes=True)


def generate_locator(
    element: Handle, *, uses_page_text: bool, for_pointer: bool
) -> InjectedCall[list[Serialized] | None]:
    return InjectedCall("generateLocator", (element, uses_page_text, for_pointer))


def is_unique_match(element: Handle, parts: Sequence[Serialized], *, for_pointer: bool) -> InjectedCall[bool]:
    return InjectedCall("isUniqueMatch", (element, parts, for_pointer))


def find_visible_text(
    loose_pattern: Serialized, phrase_pattern: Serialized, candidates: Sequence[Serialized], scope: Handle | None
) -> InjectedCall[VisibleTextResult]:
    return InjectedCall("findVisibleText", (loose_pattern, phrase_pattern, candidates, scope))


# Screenshots


def wait_for_fonts() -> InjectedCall[float]:
    """Gives the device pixel ratio."""
    return InjectedCall("waitForFonts", awaits_promise=True)


def find_scroll_containers() -> InjectedCall[WithNodes[ScrollContainers]]:
    return InjectedCall("findScrollContainers", returns_nodes=True)


def find_unpainted_boxes() -> InjectedCall[list[Rect]]:
    return InjectedCall("findUnpaintedBoxes")


def get_page_scroll_origin() -> InjectedCall[float]:
    return InjectedCall("getPageScrollOrigin")


def get_page_scroll_offset() -> InjectedCall[tuple[float, float]]:
    return InjectedCall("getPageScrollOffset")


def begin_scroll_capture(container: Handle | None) -> InjectedCall[ScrollCapture]:
    return InjectedCall("beginScrollCapture", (container,))


def scroll_to_tile(x: float, y: float, width: float) -> InjectedCall[Tile]:
    return InjectedCall("scrollToTile", (x, y, width))


def end_scroll_capture() -> InjectedCall[None]:
    return InjectedCall("endScrollCapture")


def queue_skipped_elements() -> InjectedCall[int]:
    return InjectedCall("queueSkippedElements")


def scroll_to_next_skipped_element() -> InjectedCall[bool]:
    return InjectedCall("scrollToNextSkippedElement")


def begin_stitch(width: int, height: int) -> InjectedCall[None]:
    return InjectedCall("beginStitch", (width, height))


def draw_tile(
    png_base64: str, source_x: int, source_y: int, width: int, height: int, target_x: int, target_y: int
) -> InjectedCall[None]:
    return InjectedCall(
        "drawTile", (png_base64, source_x, source_y, width, height, target_x, target_y), awaits_promise=True
    )


def extend_background(x: int, y: int, width: int, height: int) -> InjectedCall[None]:
    return InjectedCall("extendBackground", (x, y, width, height))


def encode_stitch(mime_type: str, quality: float, width: int, height: int) -> InjectedCall[str]:
    """Gives the image in Base64."""
    return InjectedCall("encodeStitch", (mime_type, quality, width, height), awaits_promise=True)


def end_stitch() -> InjectedCall[None]:
    return InjectedCall("endStitch")
