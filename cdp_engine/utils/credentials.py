"""Heuristics for values that nobody declared secret, and for secrets too ordinary to search for. No I/O."""

import re

_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_CREDENTIAL_WORD = re.compile(
    r"\w*(token|secret|password|passwd|passphrase|passcode|apikey|sessid|sessionid)"
    r"|pass|pwd|pw|pin|otp|jwt|bearer|authorization|credentials?|cookie|csrf|xsrf"
)
_CREDENTIAL_PAIR = re.compile(r"\b((api|access|auth|private|subscription|functions) key|session id|x auth)\b")
_NON_CREDENTIAL_PHRASE = re.compile(
    r"^access control |\b(page|next|continuation) token\b|\bcookie (consent|banner|notice)"
)
# These also name sort keys, country codes and the like, so the value has to look random.
_AMBIGUOUS_WORDS = frozenset({"auth", "code", "key", "session", "sid", "sig", "signature", "ticket"})
_RANDOM_VALUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w%+/=.:~-]{12,}")
_TOKEN_SHAPE = re.compile(r"\beyJ[\w-]{8,}\.[\w-]{4,}|^Bearer[ +%]|^(sk|rk|gh[opsu]|glpat|xox[abp])[-_][\w-]{12,}$")
_JSON_STRING_MEMBER = re.compile(r'"([\w.-]{1,60})\\*"\s*:\s*\\*"([^"\\]+)')
_PLACEHOLDERS = frozenset({"", "0", "1", "true", "false", "null", "undefined", "none"})

MIN_RECOGNIZABLE_LENGTH = 6
_MIN_UNIQUE_DIGIT_COUNT = 9
_MIN_PASSPHRASE_LENGTH = 16
_PLAIN_WORDS = re.compile(r"(?:(?:[A-Z]+|[^\W\d_][^\W\d_A-Z]*)(?: |$))+")
_UNPRONOUNCEABLE = re.compile(r"(?i)[b-df-hj-np-tv-xz]{6}")
_LOCAL_ADDRESS = re.compile(r"(?i)([a-z]+://)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(:\d+)?/?")


def is_credential_name(name: str) -> bool:
    """Whether a header, parameter or storage key with this name holds a credential, whatever its value."""
    words = _split_words(name)
    phrase = " ".join(words)
    is_named = any(map(_CREDENTIAL_WORD.fullmatch, words)) or _CREDENTIAL_PAIR.search(phrase)
    return bool(is_named) and not _NON_CREDENTIAL_PHRASE.search(phrase)


def looks_like_credential(name: str, value: str) -> bool:
    """By the name, by the value's shape, or by a member of the JSON that `value` holds."""
    members = [(name, value), *_JSON_STRING_MEMBER.findall(value)]
    return bool(_TOKEN_SHAPE.search(value)) or any(_is_credential_member(*member) for member in members)


def is_recognizable(value: str) -> bool:
    """Whether an occurrence of `value` in other text is likely to be the secret, and not an ordinary word or number."""
    value = value.strip()
    if len(value) < MIN_RECOGNIZABLE_LENGTH or _LOCAL_ADDRESS.fullmatch(value):
        return False
    if re.fullmatch(r"[\d .,:/+-]+", value):
        return sum(map(str.isdigit, value)) >= _MIN_UNIQUE_DIGIT_COUNT
    if len(value) >= _MIN_PASSPHRASE_LENGTH:
        return True
    return not _PLAIN_WORDS.fullmatch(value) or bool(_UNPRONOUNCEABLE.search(value))


def to_variable_name(name: str) -> str:
    """An environment variable's name for a parameter or storage key, such as ACCESS_TOKEN for accessToken."""
    variable = "_".join(_split_words(name)).upper()[:60]
    # The shell sets PWD, and a name such as USER or PATH would silently supply another value.
    return variable if is_credential_name(name) and variable != "PWD" else f"{variable}_SECRET".lstrip("_")


def _is_credential_member(name: str, value: str) -> bool:
    if value.lower() in _PLACEHOLDERS:
        return False
    is_ambiguous = not _AMBIGUOUS_WORDS.isdisjoint(_split_words(name))
    return is_credential_name(name) or (is_ambiguous and bool(_RANDOM_VALUE.fullmatch(value)))


def _split_words(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(name[:200])]
