// Visible text that `aria-hidden` removes from the accessibility tree. `hiddenRoot` is the outermost such ancestor.

import { CONTROL_SELECTOR } from '../dom/constants.js';
import { hasOwnPointerCursor, isAriaHidden, isVisible } from '../dom/element_state.js';
import { containsSecret } from '../dom/secrets.js';
import { containsNode, findClosest, getParent, isElement } from '../dom/traversal.js';
import { normalizeWhitespace } from '../utils/strings.js';
import { ICON_CLASS } from './hints.js';

const MEANINGFUL_TEXT = /[\p{L}\p{N}\p{So}\p{Sc}]/u; // Excludes separators, such as "/" and "›".
const CODE_SELECTOR = 'pre,textarea,[contenteditable]';
const POPUP_SELECTOR = '[role=menu],[role=listbox]';

// Whether `element`, in an `aria-hidden` subtree, starts a run of text. Inline descendants belong to that run.
export function startsTextRun(element, display) {
  const isInline = node => (
    node.nodeType === Node.TEXT_NODE || (isElement(node) && getComputedStyle(node).display === 'inline'));
  return (display !== 'inline' || isAriaHidden(element))
    && [...element.childNodes].some(node => isInline(node) && MEANINGFUL_TEXT.test(node.textContent));
}

// Empty if the text of `element` adds nothing to the snapshot.
export function getHiddenText(element, hiddenRoot) {
  const style = getComputedStyle(element);
  if (!startsTextRun(element, style.display) || !element.checkVisibility({ opacityProperty: true })) return '';
  const control = findClosest(element, node => node.matchesSelector(CONTROL_SELECTOR) || hasOwnPointerCursor(node));
  if (control && containsNode(hiddenRoot, control)) return ''; // The text is reported as that control's name.
  const text = findClosest(element, containsSecret) ? '' : getTextRun(element);
  if (!(control ? /[\p{L}\p{N}]/u : MEANINGFUL_TEXT).test(text)) return '';
  const isLineNumber = /^\d+$/.test(text)
    && (hiddenRoot.closestMatching('pre') || hiddenRoot.nextElementSibling?.matchesSelector(CODE_SELECTOR));
  const { right, bottom } = element.getBoundingClientRect();
  const isOffPage = style.position === 'absolute' && (right + scrollX < -1000 || bottom + scrollY < -1000);
  return isLineNumber || isOffPage || hasAccessibleCopy(hiddenRoot, text) || isBehindPopup(hiddenRoot) ? '' : text;
}

// An icon font renders a word such as `check_circle` as one glyph.
function isIconLigature(element) {
  if (element.firstElementChild || !/^\s*[a-z][a-z\d_-]*\s*$/.test(element.textContent)) return false;
  return (element.localName === 'i' && isAriaHidden(element))
    || [...element.classList].some(name => ICON_CLASS.test(name) || /symbols/.test(name))
    || /icon|symbols|awesome/i.test(getComputedStyle(element).fontFamily.split(',')[0]);
}

function getTextRun(block) {
  const getNodeText = node => {
    if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? node.data : '';
    return getComputedStyle(node).display === 'inline' && isVisible(node) ? getChildText(node) : ' ';
  };
  const getChildText = element => (isIconLigature(element) ? ' ' : [...element.childNodes].map(getNodeText).join(''));
  return normalizeWhitespace(getChildText(block));
}

// Whether the page exposes an equivalent of the hidden `text`: a label, a copy for screen readers, or MathML.
function hasAccessibleCopy(hiddenRoot, text) {
  const normalize = value => (value ?? '').replace(/\s+/g, '').toLowerCase();
  const parent = getParent(hiddenRoot), expected = normalize(text);
  const hasMatchingLabel = node => normalize(node?.getAttribute('aria-label')).includes(expected);
  const isCopy = node => {
    if (!node || isAriaHidden(node) || !node.checkVisibility()) return false;
    if (node.localName === 'math') return true;
    const isClipped = node.offsetWidth <= 1 || node.offsetHeight <= 1, content = normalize(node.textContent);
    return isClipped ? !!node.querySelector('math') || content.includes(expected) : content === expected;
  };
  return [parent, parent && getParent(parent)].some(hasMatchingLabel)
    || [hiddenRoot.previousElementSibling, hiddenRoot.nextElementSibling].some(isCopy);
}

// A page hides its whole app only to put it behind a popup.
function isBehindPopup(hiddenRoot) {
  if (getParent(hiddenRoot) !== document.body || !hiddenRoot.querySelector(CONTROL_SELECTOR)) return false;
  const isPopup = node => node?.checkVisibility() && /fixed|absolute/.test(getComputedStyle(node).position)
    && (node.matchesSelector(`${POPUP_SELECTOR},:focus-within`) || node.querySelector(POPUP_SELECTOR));
  return [...document.body.children]
    .some(sibling => !isAriaHidden(sibling) && [sibling, sibling.firstElementChild].some(isPopup));
}
