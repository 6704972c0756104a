"""Changing a tab's screen, device or media."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Self

from ..injected import api
from ..page.emulation import Emulation
from .action import ActionContext, Category, ReplayableAction
from .code_writer import Code, CodeWriter
from .fields import FieldKind

MEDIA_FEATURE_OPTIONS = {
    "prefers-color-scheme": "colorScheme",
    "prefers-reduced-motion": "reducedMotion",
    "forced-colors": "forcedColors",
    "prefers-contrast": "contrast",
}
_CHANGEABLE_IN_PLAYWRIGHT = frozenset({"viewport", "media", "media_features"})


@dataclass(frozen=True, kw_only=True)
class Emulate(ReplayableAction, action_name="emulate"):
    """Change these emulation settings of the tab, and keep the others."""

    category = Category.EMULATION
    changes: Annotated[Mapping[str, Any], FieldKind.INLINE, Emulation]

    @classmethod
    def from_difference(cls, current: Emulation, expected: Emulation) -> Self:
        current_values = asdict(current)
        return cls(changes={name: value for name, value in asdict(expected).items() if value != current_values[name]})

    async def run(self, context: ActionContext) -> None:
        page = context.page
        await page.wait_until_ready()
        context.record(self)
        page.stop_prefetch()
        await page.wait_for_navigation()
        await page.tree.main.world.prepare()
        context.input.mark_input_sent()
        if page.invalidate_tree_if_large():
            page.change_tracker.reset()
        await page.emulate(replace(page.emulation, **self.changes))
        # Resize and media query listeners run with the next frame.
        await context.input.call_injected(page.tree.main, api.wait_for_animation_frame())
        page.tree.invalidate_styles()

    def to_playwright(self, writer: CodeWriter) -> None:
        changes, unset = self.changes, "null" if writer.is_python else Code("null")
        if viewport := changes.get("viewport"):
            writer.add_call(writer.page, "setViewportSize", to_viewport_size(viewport))
        options = {"media": changes["media"] or unset} if "media" in changes else {}
        if (features := changes.get("media_features")) is not None:
            options |= {option: features.get(name) or unset for name, option in MEDIA_FEATURE_OPTIONS.items()}
        if options:
            writer.add_call(writer.page, "emulateMedia", **options)
        if omitted := sorted(changes.keys() - _CHANGEABLE_IN_PLAYWRIGHT):
            writer.add_comment(f"Left out, as Playwright cannot change it on an open page: {', '.join(omitted)}.")


def to_viewport_size(viewport: tuple[int, int]) -> dict[str, int]:
    return {"width": viewport[0], "height": viewport[1]}
