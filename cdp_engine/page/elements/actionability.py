"""The reasons for which an element cannot be acted on yet."""

from ...injected.results import Actionability

_EXPLANATIONS = {
    "hidden": "is not visible. Open or expand what holds it",
    "disabled": "is disabled. Do what enables it first",
    "moving": "is still moving. Wait, then try again",
    "outside": "is outside the viewport, and scrolling does not bring it in",
    "undrawn": "is in a frame that is not drawn yet. Wait, then try again",
    "inert": "takes no pointer events (pointer-events: none)",
    "covered": "is covered by {other_element}. Close or move that first",
    "missed": "did not get the input, which would have gone to {other_element}. It was held back",
    "unfocused": "does not take the focus, which stays on {other_element}. Close any dialog first",
}


class NotActionableError(Exception):
    """An actionability check failed and the action has had no effect, so it can be retried. Never leaves the engine."""

    def __init__(self, reason: str, other_element: str = "") -> None:
        """`reason` is "gone" or a key of `_EXPLANATIONS`. `other_element` is unredacted page text."""
        super().__init__(reason)
        self.reason = reason
        self.other_element = other_element or "another element"

    def explain(self, other_element: str) -> str:
        """The end of a sentence about the target. `other_element` is the redacted description."""
        return _EXPLANATIONS[self.reason].format(other_element=other_element)


def raise_if_not_actionable(result: Actionability) -> None:
    if failure := result.get("failure"):
        raise NotActionableError(failure, result.get("blocker", ""))
