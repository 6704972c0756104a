// Reading a form control's kind, state and value.

import { getEditorPane, mayBeEditorField } from '../dom/code_editors.js';
import { TEXT_INPUT_TYPES } from '../dom/constants.js';
import { describeElement, findOpenModal, isDisabled } from '../dom/element_state.js';
import { getFieldValue, resolveField } from '../dom/fields.js';
import { isPasswordField, isSecretField } from '../dom/secrets.js';
import { getInnerText } from '../dom/text.js';
import { findClosest } from '../dom/traversal.js';
import { hasControlledCheckedState } from '../scan/mutations.js';
import { normalizeText } from '../utils/strings.js';
import { checkActionability } from './actionability.js';
import { findCombobox } from './select.js';

// The input types that take no typed text, so that a script must set their value.
const EXAMPLE_VALUES = {
  date: '2026-07-01', time: '13:45', 'datetime-local': '2026-07-01T13:45', month: '2026-07', week: '2026-W27',
  color: '#336699', range: null,
};

// See `FieldState` in results.py.
export function getFieldState(target) {
  const field = resolveField(target), type = field.localName === 'input' ? field.type : field.localName;
  const takesText = TEXT_INPUT_TYPES.includes(type) || mayBeEditorField(field) || field.isContentEditable;
  const checked = ['checkbox', 'radio'].includes(type) && !hasControlledCheckedState(field)
    ? field.checked : field.getAttribute('aria-checked') ?? field.getAttribute('aria-pressed');
  const blocker = findModalBlocker(field);
  return {
    failure: checkActionability(target, true) ?? (isDisabled(field) ? 'disabled' : blocker ? 'covered' : null),
    blocker: blocker ? describeElement(blocker) : '',
    kind: type in EXAMPLE_VALUES ? 'scripted' : takesText ? 'text' : type,
    type,
    name: field.getAttribute('name') ?? '',
    value: getFieldValue(field),
    format: type === 'range' ? 'a number within its range' : `a value such as ${EXAMPLE_VALUES[type]}`,
    maxLength: type === 'number' ? -1 : field.maxLength ?? -1,
    checked: checked === null ? null : `${checked}` === 'true',
    isMixed: checked === 'mixed' || (type === 'checkbox' && field.indeterminate),
    isPassword: isPasswordField(field),
    isReadOnly: !!field.readOnly || field.getAttribute('aria-readonly') === 'true',
    isContentEditable: field.isContentEditable,
    isCodeEditor: !!getEditorPane(field),
    isCombobox: !!findCombobox(target),
  };
}

// To prevent autofill, some fields are read-only until they have the focus.
export function getFocusedFieldState(target) {
  resolveField(target).focus();
  return getFieldState(target);
}

// A control's value, in each form that an exported assertion can read.
export function getControlValues(target) {
  const field = resolveField(target), { type, checked, failure } = getFieldState(target);
  return { values: readValues(field, type, checked), isSecret: isSecretField(field), isDetached: failure === 'gone' };
}

function readValues(field, type, checked) {
  if (checked !== null) return { checked: `${checked}` };
  if (type === 'select') {
    const labels = [...field.selectedOptions].map(option => normalizeText(option.textContent));
    return labels.length === 1 ? { label: labels[0], value: field.value } : { labels: labels.join(', ') };
  }
  if (field.matchesSelector('input,textarea')) return { value: field.value };
  if (field.hasAttribute('aria-valuenow')) return { number: field.getAttribute('aria-valuenow') };
  return { text: normalizeText(getInnerText(field)) };
}

// The element that makes `field` inert. A script could set its value, although a user could not.
function findModalBlocker(field) {
  if (findClosest(field, node => node.matchesSelector(':modal'))) return null;
  return [...document.querySelectorAll('dialog:modal')].at(-1)
    ?? (findClosest(field, node => node.inert === true) && (findOpenModal() ?? document.body));
}
