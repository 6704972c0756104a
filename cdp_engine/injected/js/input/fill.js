// Preparing a field for text input, and setting the values that cannot be typed.

import { getEditorPane } from '../dom/code_editors.js';
import { describeElement, getFocusedElement, hasFocus } from '../dom/element_state.js';
import { dispatchChangeEvents, getFieldValue, resolveField, setFieldReplacement } from '../dom/fields.js';
import { setSecretValue } from '../dom/secrets.js';
import { findClosest, getParent } from '../dom/traversal.js';
import { markVolatile } from '../scan/metadata_store.js';
import { interceptFieldText, isInputBlocked } from './interceptor.js';
import { createReplacementFinder } from './rerender.js';

// Focuses the field and intercepts its text input. With `replace` its content is selected, and otherwise the caret is
// after it. Returns null, or a description of the element that has the focus instead.
export function focusField(target, replace) {
  let field = resolveField(target);
  const hadFocus = hasFocus(field) && document.hasFocus(), findReplacement = createReplacementFinder(field);
  const isEditingHost = node => node === document.body || !getParent(node)?.isContentEditable;
  const host = field.isContentEditable ? findClosest(field, isEditingHost) : field;
  if (host === document.body) window.focus(); // It is the active element even while its frame lacks the focus.
  if (!hadFocus) host.focus();
  const replacement = findReplacement(getFocusedElement());
  if (replacement) {
    setFieldReplacement(field, replacement);
    field = replacement;
  }
  if (!hasFocus(field)) return describeElement(getFocusedElement() ?? document.documentElement);
  const isCodeEditor = !!getEditorPane(field); // Only its own key bindings move its selection.
  if (!isCodeEditor && (replace || !hadFocus)) {
    if (field.select) field.select();
    else getSelection().selectAllChildren(field);
    const granularity = field.select ? 'documentboundary' : 'character';
    if (!replace && getFieldValue(field)) getSelection().modify('move', 'forward', granularity);
  }
  interceptFieldText(field, replace && !isCodeEditor);
  return null;
}

// `text` is tried on a clone first, so that a value that would be rejected or rounded changes nothing.
export function setInputValue(target, text) {
  const field = resolveField(target), clone = field.cloneNode(), isRange = field.type === 'range';
  clone.value = text;
  const isAccepted = isRange ? text !== '' && +clone.value === +text
    : clone.value.toLowerCase() === text.toLowerCase() || (field.type === 'datetime-local' && clone.value !== '');
  if (!isAccepted) return { isRejected: true, nearestValue: isRange ? clone.value : '' };
  field.focus();
  field.value = text;
  dispatchChangeEvents(field);
  return { isRejected: field.value !== clone.value, nearestValue: '' };
}

// A code editor would indent typed text and close its brackets. The event has its own data, so the clipboard is unused.
export function pasteText(target, text) {
  if (isInputBlocked()) return;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const options = { clipboardData, bubbles: true, cancelable: true, composed: true };
  resolveField(target).dispatchEvent(new ClipboardEvent('paste', options));
}

// Makes the field count as secret while its value contains `value`.
export function markSecretValue(target, value) {
  const field = resolveField(target);
  setSecretValue(field, value);
  markVolatile(field); // Typing causes no mutation, so nothing else would make a scan read the field again.
}
