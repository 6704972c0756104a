// From an action's target to its form field, and that field's value.

import { getEditorPane, getEditorText } from './code_editors.js';
import { CONTROL_SELECTOR, FIELD_SELECTOR } from './constants.js';
import { getInnerText } from './text.js';

const replacements = new WeakMap(); // Field that the page re-rendered while it was being filled -> its replacement.

export function setFieldReplacement(field, replacement) {
  replacements.set(field, replacement);
}

// Retargets a label, or a wrapper around exactly one field, to that field.
export function resolveField(element) {
  if (replacements.has(element)) return resolveField(replacements.get(element));
  if (element.matchesSelector(FIELD_SELECTOR) || element.isContentEditable || element.editContext) return element;
  const fields = (element.shadowRoot ?? element).querySelectorAll(FIELD_SELECTOR);
  const isWrapper = fields.length === 1 && (element.shadowRoot || element.matchesSelector(CONTROL_SELECTOR));
  return element.control ?? (isWrapper ? fields[0] : element);
}

// Null if the field is detached.
export function getFieldValue(target) {
  const field = resolveField(target);
  if (!field.isConnected) return null;
  const pane = getEditorPane(field);
  if (pane) return getEditorText(pane);
  return field.matchesSelector('input,textarea,select') ? field.value : getInnerText(field);
}

export function dispatchChangeEvents(field) {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
