"""Parses a target: a locator in TypeScript or Python, a Playwright selector, or a line of a snapshot."""

import re

from ..errors import InvalidInput
from ..utils import aria_roles
from ..utils.text import quote_text, truncate
from ..utils.text_match import Pattern
from .model import FILTERS, GETTERS, Kind, Locator, LocatorPart, Value

_MAX_TARGET_LENGTH = 10_000
_MAX_FILTER_DEPTH = 4
_ROLE_STATES = ("checked", "disabled", "expanded", "level", "pressed", "selected")
_STRING = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`)"""
_VALUE = re.compile(
    rf"""(?P<string>r?{_STRING})
    | /(?P<pattern>(?:[^/\\\[]|\\.|\[(?:[^\]\\]|\\.)*\])+)/(?P<flags>[gimsu]*)
    | re\.compile\(\s*(?P<source>r?{_STRING})(?P<constants>(?:\s*[,|]\s*(?:flags=)?re\.[A-Z]+)*)\s*\)
    | (?P<number>-?\d{{1,9}})
    | (?P<boolean>[Tt]rue|[Ff]alse)""",
    re.VERBOSE | re.DOTALL,
)
_CHAIN_START = re.compile(
    r"(?:await\s+)?(?:page\d*\s*\.\s*)?(?=(?:getBy[A-Z]\w*|get_by_\w+|locator|frameLocator|frame_locator)\()"
)
_CALL = re.compile(r"\s*([A-Za-z_]+)\s*(\(?)")
_DOT = re.compile(r"\s*\.")
_OPTION_NAME = re.compile(r"""(["']?)([A-Za-z_]+)\1\s*[:=]\s*""")
_ARGUMENT_SEPARATOR = re.compile(r"[\s,{}]*")
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL)
_SELECTOR_PART = re.compile(rf"(?:{_STRING}|(?!\s>>\s).)+", re.DOTALL)
_PSEUDO_CLASS = re.compile(rf":(?:(has-text|contains|text|text-is)\(({_STRING})\)|visible\b)")
_ROLE_OPTION = rf"\[(\w+)(?:\s*=\s*({_STRING}[is]?|[^\]\"']*))?\]"
_SNAPSHOT_LINE = re.compile(rf"(?:- )?([a-z]+) ({_STRING})(?: \[[^\]]+\])*:?")
_SNAPSHOT_LINE_ROLES = aria_roles.INTERACTIVE | aria_roles.CONTAINERS | aria_roles.CELLS | {"img"}


def parse_locator(text: str) -> Locator:
    """Parse a chain such as `getByRole('button', { name: 'Save' })`, in either language, or else a selector."""
    text = text.strip()
    if not text or len(text) > _MAX_TARGET_LENGTH:
        raise InvalidInput(
            f"The target is {'too long' if text else 'empty'}. Give a ref from a snapshot, or a selector."
        )
    try:
        if not _CHAIN_START.match(text):
            return Locator(_parse_selector(text))
        locator, end = _parse_chain(text, 0, 0)
        if text[end:].strip() not in ("", ";"):
            raise ValueError(f"unexpected syntax at character {end + 1}")
    except ValueError as error:
        raise InvalidInput(f"The locator {quote_text(truncate(text, 200))} cannot be used: {error}.") from None
    return locator


def _parse_chain(text: str, index: int, depth: int) -> tuple[Locator, int]:
    if depth > _MAX_FILTER_DEPTH:
        raise ValueError("its filters nest too deeply")
    parts: list[LocatorPart] = []
    prefix = _CHAIN_START.match(text, index)
    while prefix:
        call = _CALL.match(text, prefix.end())
        if not call:
            raise ValueError(f"unexpected syntax at character {prefix.end() + 1}")
        arguments, options, index = _parse_arguments(text, call.end(), depth) if call[2] else ([], {}, call.end())
        parts += _build_call_parts(_to_camel_case(call[1]), arguments, options)
        prefix = _DOT.match(text, index)
    return Locator(tuple(parts)), index


def _parse_arguments(text: str, index: int, depth: int) -> tuple[list[Value], dict[str, Value], int]:
    arguments: list[Value] = []
    options: dict[str, Value] = {}
    while True:
        separator = _ARGUMENT_SEPARATOR.match(text, index)
        index = separator.end() if separator else index
        if text.startswith(")", index):
            return arguments, options, index + 1
        option = _OPTION_NAME.match(text, index)
        index = option.end() if option else index
        value: Value
        if _CHAIN_START.match(text, index):
            value, index = _parse_chain(text, index, depth + 1)
        elif match := _VALUE.match(text, index):
            value, index = _to_value(match), match.end()
        else:
            raise ValueError(f"a string, pattern, number or `)` is missing at character {index + 1}")
        if option:
            options[_to_camel_case(option[2])] = value
        else:
            arguments.append(value)


def _to_value(match: re.Match[str]) -> Value:
    if match["string"]:
        return _unquote(match["string"])
    if match["pattern"]:
        return Pattern(match["pattern"], match["flags"].replace("g", ""))
    if match["source"]:
        initials = re.findall(r"re\.([IMSD])", match["constants"])
        return Pattern(_unquote(match["source"]), "".join(initials).lower().replace("d", "s"))  # DOTALL
    return int(match["number"]) if match["number"] else match["boolean"].lower() == "true"


def _unquote(string: str) -> str:
    def unescape(match: re.Match[str]) -> str:
        if code := match[1] or match[2]:
            return chr(int(code, 16))
        return {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}.get(match[3], match[3])

    if string[0] == "r":
        return string[2:-1]
    return _ESCAPE.sub(unescape, string[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _build_call_parts(method: str, arguments: list[Value], options: dict[str, Value]) -> tuple[LocatorPart, ...]:
    kind = next((kind for kind, getter in GETTERS.items() if getter == method), None)
    parts: tuple[LocatorPart, ...]
    match method, arguments:
        case "getByRole", [str(role)]:
            parts = (_build_role_part(role, options),)
        case _, [str() | Pattern() as text] if kind and kind != "role":
            parts = (LocatorPart(kind, text, bool(options.pop("exact", False))),)
        case "locator" | "frameLocator", [str(selector)]:
            parts = _parse_selector(selector) + (LocatorPart("frame"),) * (method == "frameLocator")
        case "nth", [int(index)]:
            parts = (LocatorPart("nth", int(index)),)
        case "first" | "last", []:
            parts = (LocatorPart("nth", 0 if method == "first" else -1),)
        case "contentFrame" | "filter", []:
            parts = (LocatorPart("frame"),) * (method == "contentFrame")
        case _:
            raise ValueError(f"{method} is not supported here; a target only finds an element")
    if method in ("locator", "filter"):
        parts += tuple(_build_filter_part(name, options.pop(name)) for name in FILTERS if name in options)
    if options:
        raise ValueError(f"the option {next(iter(options))} of {method} is not supported")
    return parts


def _build_role_part(role: str, options: dict[str, Value]) -> LocatorPart:
    name = options.pop("name", None)
    states = {state: options.pop(state) for state in _ROLE_STATES if state in options}
    valid_states = tuple((state, value) for state, value in states.items() if isinstance(value, int))
    if isinstance(name, int | Locator) or len(valid_states) < len(states):
        raise ValueError("an option of the role has the wrong type")
    return LocatorPart("role", role.lower(), bool(options.pop("exact", False)), name, valid_states)


def _build_filter_part(kind: Kind, value: Value) -> LocatorPart:
    expected_type = bool if kind == "visible" else str | Pattern if kind.endswith("Text") else Locator
    if not isinstance(value, expected_type) or (isinstance(value, Locator) and LocatorPart("frame") in value.parts):
        raise ValueError(f"the option {kind} has the wrong type")
    return LocatorPart(kind, value)


def _parse_selector(text: str) -> tuple[LocatorPart, ...]:
    sources = [source.strip().removeprefix(">> ").strip() for source in _SELECTOR_PART.findall(text)]
    parts = tuple(part for source in sources if source for part in _parse_selector_part(source))
    if not parts or parts[0].kind in ("nth", "visible"):
        raise ValueError("it selects nothing")
    return parts


def _parse_selector_part(text: str) -> tuple[LocatorPart, ...]:
    engine, _, body = text.partition("=")
    if engine == "xpath" or text.startswith(("//", "(//", "..")):
        return (LocatorPart("xpath", text.removeprefix("xpath=")),)
    if engine == "text" or re.fullmatch(_STRING, text):
        body = body if engine == "text" else text
        value = _parse_literal(body)
        return (LocatorPart("text", value if isinstance(value, str | Pattern) else body, isinstance(value, str)),)
    if engine == "role":
        return (_parse_role_selector(body),)
    if engine in ("nth", "visible") and isinstance(number := _parse_literal(body), int):
        return (LocatorPart("nth", int(number)) if engine == "nth" else LocatorPart("visible", bool(number)),)
    if engine in ("id", "data-testid", "data-test-id", "data-test"):
        return (LocatorPart("css", f"[{engine}={body if re.fullmatch(_STRING, body) else quote_text(body)}]"),)
    if (line := _SNAPSHOT_LINE.fullmatch(text)) and line[1] in _SNAPSHOT_LINE_ROLES:
        return (LocatorPart("role", line[1], True, _unquote(line[2])),)
    return _parse_css(text.removeprefix("css="))


def _parse_literal(text: str) -> Value | None:
    match = _VALUE.fullmatch(text)
    return _to_value(match) if match else None


def _parse_role_selector(text: str) -> LocatorPart:
    match = re.fullmatch(rf"([a-z]+)((?:{_ROLE_OPTION})*)", text)
    if not match:
        raise ValueError('a role is written as in role=button[name="Save"]')
    options: dict[str, Value] = {}
    for name, source in re.findall(_ROLE_OPTION, match[2]):
        value = _parse_literal(re.sub(r"""(?<=["'])[is]$""", "", source) or "true")
        options[name] = source if value is None else value
        if isinstance(value, str):
            options["exact"] = not source.endswith("i")
    part = _build_role_part(match[1], options)
    if options:
        raise ValueError(f"the option {next(iter(options))} of a role is not supported")
    return part


def _parse_css(text: str) -> tuple[LocatorPart, ...]:
    """Convert Playwright's pseudo-classes to filters, where that preserves the meaning."""
    match = _PSEUDO_CLASS.search(text)
    head, rest = (text[: match.start()], text[match.end() :]) if match else (text, "")
    outside_strings = re.sub(_STRING, "", head + rest)
    is_nested = head.count("(") != head.count(")") or head.count("[") != head.count("]")
    if not match or is_nested or "," in outside_strings or not re.match(rf"$|\s+[^\s+~]|{_PSEUDO_CLASS.pattern}", rest):
        return (LocatorPart("css", text),)
    parts = [LocatorPart("css", head + "*" if not head or head[-1] in " >" else head)]
    while match:
        if match[1] in ("text", "text-is"):
            parts.append(LocatorPart("text", _unquote(match[2]), match[1] == "text-is"))
        else:
            parts.append(LocatorPart("hasText", _unquote(match[2])) if match[1] else LocatorPart("visible", True))
        rest = text[match.end() :]
        match = _PSEUDO_CLASS.match(text, match.end())
    if rest and not rest[0].isspace():
        return (LocatorPart("css", text),)
    if len(parts) > _MAX_FILTER_DEPTH or len(_PSEUDO_CLASS.findall(rest)) > _MAX_FILTER_DEPTH:
        raise ValueError("it has too many pseudo-classes")
    return (*parts, *(_parse_css(rest.strip()) if rest else ()))


def _to_camel_case(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)
