// An element's geometry, visibility, focus and role.

import { normalizeWhitespace, truncate } from '../utils/strings.js';
import { CONTROL_ROLES, ROLE_BY_INPUT_TYPE } from './constants.js';
import { findClosest, getParent } from './traversal.js';

// The non-empty boxes. An element that has none of its own, as with `display: contents`, has those of its content.
export function getBoxes(element) {
  const filterNonEmpty = boxes => [...boxes].filter(box => box.width > 0 && box.height > 0);
  const ownBoxes = filterNonEmpty(element.getClientRects());
  if (ownBoxes.length) return ownBoxes;
  const range = document.createRange();
  range.selectNodeContents(element);
  return filterNonEmpty(range.getClientRects());
}

export function isVisible(element) {
  const style = getComputedStyle(element);
  const isRendered = style.display === 'contents' || element.checkVisibility();
  return isRendered && style.visibility === 'visible' && getBoxes(element).length > 0;
}

export function isDisabled(element) {
  return (element.closestMatching('button,input,select,textarea,option') ?? element).matchesSelector(':disabled')
    || findClosest(element, node => node.hasAttribute('aria-disabled'))?.getAttribute('aria-disabled') === 'true';
}

export const isAriaHidden = element => element.getAttribute('aria-hidden') === 'true';

// Whether `label` belongs to an input that pages often hide, and operate through its label.
export const isInputProxyLabel = label => ['checkbox', 'radio', 'file'].includes(label.control?.type);

// Whether `element` has `cursor: pointer` without inheriting it.
export function hasOwnPointerCursor(element) {
  const hasPointerCursor = node => !!node && getComputedStyle(node).cursor === 'pointer';
  return hasPointerCursor(element) && !hasPointerCursor(getParent(element));
}

export function getControlRole(element) {
  const tag = element.localName, explicitRole = element.getAttribute('role');
  if (CONTROL_ROLES.includes(explicitRole)) return explicitRole;
  if (tag === 'input') return ROLE_BY_INPUT_TYPE[element.type] ?? 'textbox';
  return { a: 'link', button: 'button', select: 'combobox', textarea: 'textbox' }[tag] ?? 'generic';
}

export function getFocusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

export function hasFocus(element) {
  const active = element.getRootNode().activeElement;
  return active === element || (element.isContentEditable && !!active?.isContentEditable && active.contains(element));
}

export function findOpenModal() {
  const dialogs = document.querySelectorAll('dialog:modal,[aria-modal=true],[role=dialog],[role=alertdialog]');
  return [...dialogs].findLast(dialog => isVisible(dialog) && !dialog.closestMatching('[aria-hidden=true]')) ?? null;
}

// The hit test starts at the root of `referenceNode`, so that it sees into a closed shadow root that contains it.
export function getElementAtPoint(x, y, referenceNode) {
  let hit = referenceNode.getRootNode().elementFromPoint?.(x, y) ?? null;
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

// For error messages: `div#cookie-wall "Cookies"`.
export function describeElement(element) {
  const id = element.getAttribute('id'), className = element.classList[0];
  const qualifier = id ? `#${id}` : className ? `.${className}` : '';
  const text = normalizeWhitespace(element.getAttribute('aria-label') ?? element.innerText);
  return element.localName + truncate(qualifier, 40) + (text ? ` "${truncate(text, 60)}"` : '');
}
