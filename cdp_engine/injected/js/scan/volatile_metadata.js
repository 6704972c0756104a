// The metadata that can change with no mutation and no accessibility update, so that each scan recomputes it. The keys
// are the fields of `DomMetadata` in snapshot/ax_node.py, except for `host`, which is an element.

import { getEditorPane, getEditorText, isEditorPane, mayBeEditorField } from '../dom/code_editors.js';
import { CONTROL_SELECTOR, TEXT_INPUT_TYPES } from '../dom/constants.js';
import {
  getControlRole, hasOwnPointerCursor, isAriaHidden, isDisabled, isInputProxyLabel, isVisible,
} from '../dom/element_state.js';
import { containsSecret, getRawValue, isSecretField } from '../dom/secrets.js';
import { containsNode, findClosest, getLineage, getParent, isInDocument } from '../dom/traversal.js';
import { normalizeWhitespace } from '../utils/strings.js';
import { getPositionMetadata, getVirtualListMetadata } from './collections.js';
import { getHiddenText } from './hidden_text.js';
import { getHint } from './hints.js';

const MASK = '••••••••';

// The tree does not mark these as required, and marks them as invalid before any interaction.
export const isRequiredChoice = element => (
  element.required === true && element.matchesSelector('select,[type=checkbox],[type=radio],[type=file]'));

// `getModal` returns the open modal dialog, if any. The caller caches it.
export function computeVolatileMetadata(element, getModal) {
  if (!isInDocument(element)) return {};
  const hiddenRoot = getLineage(element).findLast(isAriaHidden);
  if (hiddenRoot) return getAriaHiddenMetadata(element, hiddenRoot, getModal);
  if (isSecretField(element)) {
    return { is_secret: true, secret_value: element.type === 'password' ? '' : getRawValue(element) };
  }
  if (element.localName === 'label' && isInputProxyLabel(element)) {
    const input = element.control;
    const isExposed = input.checkVisibility({ visibilityProperty: true }) && !isAriaHidden(input);
    return isExposed || !isVisible(element) ? {} : getHiddenControlMetadata(input, element);
  }
  if (mayBeEditorField(element)) return getEditorMetadata(element);
  if (element.matchesSelector('input,select')) return isRequiredChoice(element) ? getRequiredMetadata(element) : {};
  return getLayoutMetadata(element);
}

// A library's custom select submits its value through such a field.
function isTransparentTextInput(element) {
  return element.localName === 'input' && TEXT_INPUT_TYPES.includes(element.type)
    && getComputedStyle(element).opacity === '0';
}

function getAriaHiddenMetadata(element, hiddenRoot, getModal) {
  const isInteractive = (element.matchesSelector(CONTROL_SELECTOR) && !isTransparentTextInput(element))
    || (hasOwnPointerCursor(element) && !getParent(element)?.closestMatching(CONTROL_SELECTOR));
  const isInert = () => (getModal() && !containsNode(getModal(), element)) || findClosest(element, node => node.inert);
  if (getEditorPane(element) || findClosest(element, isEditorPane) || isInert() || !isVisible(element)) return {};
  const text = isInteractive ? '' : getHiddenText(element, hiddenRoot);
  if (!isInteractive && !text) return {};
  const isBlock = node => !/^(inline|contents)$/.test(getComputedStyle(node).display);
  const host = findClosest(getParent(hiddenRoot), isBlock) ?? document.documentElement;
  if (isInteractive) return { ...getHiddenControlMetadata(element), host };
  const isInline = [element, hiddenRoot].every(node => getComputedStyle(node).display.startsWith('inline'));
  return { role: 'text', name: text, display: isInline ? 'inline' : '', host };
}

// The visible text, without the effect of `text-transform`.
function getUntransformedText(element) {
  const rendered = normalizeWhitespace(element?.innerText), source = normalizeWhitespace(element?.textContent);
  return rendered.toUpperCase() === source.toUpperCase() ? source : rendered;
}

// The node that the accessibility tree would have for `control` if it did not hide it.
function getHiddenControlMetadata(control, label = control.labels?.[0]) {
  const role = getControlRole(control), isField = control.matchesSelector('input,textarea,select');
  const isInputButton = isField && role === 'button' && control.type !== 'file';
  const content = isInputButton ? control.value : isField ? '' : getUntransformedText(control);
  const name = [
    control.getAttribute('aria-label'), getUntransformedText(label), content, control.querySelector('img[alt]')?.alt,
    control.getAttribute('title'), control.getAttribute('placeholder'),
  ].map(normalizeWhitespace).find(Boolean) ?? '';
  const states = [];
  if (control.checked || control.getAttribute('aria-checked') === 'true') states.push('checked');
  if (isDisabled(control)) states.push('disabled');
  let value = '';
  if (control.localName === 'select') value = control.selectedOptions[0]?.label ?? '';
  else if (control.type === 'file') value = [...control.files].map(file => file.name).join(', ');
  else if (isField && !['checkbox', 'radio', 'button'].includes(role)) value = control.value;
  if (value && isSecretField(control)) value = MASK;
  return { role, name, value, states, hint: name ? '' : getHint(control) };
}

function getEditorMetadata(field) {
  const pane = getEditorPane(field);
  if (!pane) return {};
  const text = getEditorText(pane);
  return { value: containsSecret(field, text) ? MASK : text, hides_text: true, states: ['text=onscreen'] };
}

function getRequiredMetadata(control) {
  const { valueMissing, customError } = control.validity;
  const isPristine = valueMissing && !customError && !control.matchesSelector(':user-invalid,[aria-invalid=true]');
  return { states: ['required'], suppressed_states: isPristine ? ['invalid'] : [] };
}

function getLayoutMetadata(element) {
  const style = getComputedStyle(element), canScroll = overflow => overflow === 'auto' || overflow === 'scroll';
  const scrollsVertically = canScroll(style.overflowY) && element.scrollHeight > element.clientHeight + 1;
  const scrollable = scrollsVertically || (canScroll(style.overflowX) && element.scrollWidth > element.clientWidth + 1);
  return {
    ...scrollable && { scrollable },
    ...getPositionMetadata(element),
    ...getVirtualListMetadata(element, scrollsVertically),
  };
}
