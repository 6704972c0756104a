"""Editing commands for macOS, where the system and not Chromium turns a chord into an edit."""

# Chords list their modifiers in alphabetical order. With Shift, a movement extends the selection.
_MOVEMENTS = {
    "Alt+ArrowLeft": "moveWordLeft",
    "Alt+ArrowRight": "moveWordRight",
    "Alt+Control+KeyB": "moveWordBackward",
    "Alt+Control+KeyF": "moveWordForward",
    "Control+ArrowLeft": "moveToLeftEndOfLine",
    "Control+ArrowRight": "moveToRightEndOfLine",
    "Control+KeyA": "moveToBeginningOfParagraph",
    "Control+KeyB": "moveBackward",
    "Control+KeyE": "moveToEndOfParagraph",
    "Control+KeyF": "moveForward",
    "Control+KeyN": "moveDown",
    "Control+KeyP": "moveUp",
    "Control+KeyV": "movePageDown",
    "Meta+ArrowDown": "moveToEndOfDocument",
    "Meta+ArrowLeft": "moveToLeftEndOfLine",
    "Meta+ArrowRight": "moveToRightEndOfLine",
    "Meta+ArrowUp": "moveToBeginningOfDocument",
}
# Shift makes no difference to these.
_DELETIONS = {
    "Alt+Backspace": "deleteWordBackward",
    "Alt+Control+Backspace": "deleteWordBackward",
    "Alt+Delete": "deleteWordForward",
    "Backspace": "deleteBackward",
    "Control+Backspace": "deleteBackwardByDecomposingPreviousCharacter",
    "Delete": "deleteForward",
    "Meta+Backspace": "deleteToBeginningOfLine",
}
_OTHER_COMMANDS = {
    "Alt+ArrowDown": ["moveForward", "moveToEndOfParagraph"],
    "Alt+ArrowUp": ["moveBackward", "moveToBeginningOfParagraph"],
    "Alt+Shift+ArrowDown": ["moveParagraphForwardAndModifySelection"],
    "Alt+Shift+ArrowUp": ["moveParagraphBackwardAndModifySelection"],
    "Control+KeyD": ["deleteForward"],
    "Control+KeyH": ["deleteBackward"],
    "Control+KeyK": ["deleteToEndOfParagraph"],
    "Control+KeyT": ["transpose"],
    "Control+KeyY": ["yank"],
    "Meta+KeyA": ["selectAll"],
    "Meta+KeyC": ["copy"],
    "Meta+KeyV": ["paste"],
    "Meta+KeyX": ["cut"],
    "Meta+KeyZ": ["undo"],
    "Meta+Shift+KeyZ": ["redo"],
    "Shift+End": ["moveToEndOfDocumentAndModifySelection"],
    "Shift+Home": ["moveToBeginningOfDocumentAndModifySelection"],
}


def get_mac_commands(modifiers: set[str], code: str) -> list[str]:
    """The `commands` of Input.dispatchKeyEvent for the key with `code`, pressed while `modifiers` are held."""
    unshifted_chord = "+".join([*sorted(modifiers - {"Shift"}), code])
    if movement := _MOVEMENTS.get(unshifted_chord):
        return [f"{movement}AndModifySelection" if "Shift" in modifiers else movement]
    if deletion := _DELETIONS.get(unshifted_chord):
        return [deletion]
    return _OTHER_COMMANDS.get("+".join([*sorted(modifiers), code]), [])
