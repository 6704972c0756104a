"""Changing the page's local or session storage."""

from dataclasses import dataclass, replace

from ..page.web_storage import StorageKind, WebStorage
from ..utils.credentials import looks_like_credential, to_variable_name
from .action import ActionContext, Category, ReplayableAction
from .code_writer import CodeWriter
from .fields import SecretName, resolve_secret, to_exported_text


@dataclass(frozen=True, kw_only=True)
class _StorageAction(ReplayableAction):
    category = Category.STORAGE

    kind: StorageKind


@dataclass(frozen=True, kw_only=True)
class SetStorageItem(_StorageAction, action_name="set_storage_item"):
    """Set the storage key `item` to `value` or `secret`."""

    item: str
    value: str = ""
    secret: SecretName = ""

    async def run(self, context: ActionContext) -> None:
        redactor = context.page.redact
        value, secret = resolve_secret(redactor, self.value, self.secret)
        await (await WebStorage.for_page(context.page, self.kind)).update({self.item: value})
        if secret:
            redactor.add_field_name(self.item)
        elif value not in redactor.secrets.values() and looks_like_credential(self.item, value):
            secret = redactor.get_variable_name(value, to_variable_name(self.item))
        context.record(replace(self, value="" if secret else value, secret=secret))

    def to_playwright(self, writer: CodeWriter) -> None:
        function = writer.format_page_function(f"([key, value]) => {self.kind}.setItem(key, value)")
        writer.add_call(writer.page, "evaluate", function, [self.item, to_exported_text(self.value, self.secret)])


@dataclass(frozen=True, kw_only=True)
class RemoveStorageItem(_StorageAction, action_name="remove_storage_item"):
    """Remove the storage key `item`."""

    item: str

    async def run(self, context: ActionContext) -> None:
        context.value = await (await WebStorage.for_page(context.page, self.kind)).delete(self.item)
        context.record(self)

    def to_playwright(self, writer: CodeWriter) -> None:
        function = writer.format_page_function(f"key => {self.kind}.removeItem(key)")
        writer.add_call(writer.page, "evaluate", function, self.item)


class ClearStorage(_StorageAction, action_name="clear_storage"):
    """Remove every storage item."""

    async def run(self, context: ActionContext) -> None:
        await (await WebStorage.for_page(context.page, self.kind)).clear()
        context.record(self)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(writer.page, "evaluate", writer.format_page_function(f"() => {self.kind}.clear()"))
