// The metadata that changes only with a mutation or a style rule. The keys are the fields of `DomMetadata` in
// snapshot/ax_node.py.

import { CONTROL_ROLES, CONTROL_TAGS } from '../dom/constants.js';
import { findClosest, isNonBlankText } from '../dom/traversal.js';
import { normalizeWhitespace } from '../utils/strings.js';
import { COLLECTION_TAGS, getCollectionMetadata } from './collections.js';
import { getHint, mayLackName } from './hints.js';
import { hasControlledCheckedState, wasDisabledToggled } from './mutations.js';

const TAGS_WITH_ROLE = new Set([...CONTROL_TAGS, 'img', 'br', 'svg', 'strong', 'em', 'code', 'sup', 'sub', 'iframe']);
// Chromium gives an inline element a node of its own if it has one of these.
const NODE_CREATING_ATTRIBUTES = [
  'id', 'title', 'lang', 'tabindex', 'role', 'onclick', 'aria-live', 'aria-describedby',
];

const textTransformedElements = new WeakSet();

// Null if `element` has none.
export function computeStableMetadata(element, display, hasOwnPointer) {
  const tag = element.localName, role = element.getAttribute('role');
  const isControl = (CONTROL_TAGS.has(tag) && (tag !== 'a' || element.hasAttribute('href')))
    || CONTROL_ROLES.includes(role);
  let metadata = null;
  if (hasOwnPointer && !isControl && tag !== 'body' && tag !== 'html' && !(tag === 'label' && element.control)) {
    metadata = { clickable: true };
  } else if (hasOwnPointer && isControl && tag !== 'a') {
    metadata = { has_pointer_cursor: true };
  }
  if (element.getAttribute('draggable') === 'true') metadata = { ...metadata, draggable: true };
  if ((isControl || metadata || mayBeIcon(element, display)) && mayLackName(element)) {
    const hint = getHint(element);
    if (hint) metadata = { ...metadata, hint };
    // Unlike Playwright, Chromium does not name a control after its icon's tooltip.
    const name = isControl && !element.textContent.trim()
      && element.querySelector('[title]:not([aria-hidden=true])')?.getAttribute('title');
    if (name) metadata = { ...metadata, name };
  }
  const title = !isControl && element.getAttribute('title'); // Its name, if it turns out to be interactive.
  if (title) metadata = { ...metadata, name: title };
  if (role || tag === 'input' || tag === 'option' || tag === 'th') {
    const value = element.getAttribute('aria-valuetext'), states = getStateMetadata(element, tag);
    if (value) metadata = { ...metadata, value };
    if (states) metadata = { ...metadata, ...states };
  }
  const collectionMetadata = (role || COLLECTION_TAGS.has(tag)) && getCollectionMetadata(element);
  if (collectionMetadata) metadata = { ...metadata, ...collectionMetadata };
  if (display.startsWith('inline') && !TAGS_WITH_ROLE.has(tag)) {
    if (display !== 'inline') metadata = { ...metadata, display: 'inline-block' };
    else if (hasInlineAxNode(element)) metadata = { ...metadata, display: 'inline' };
  }
  return metadata;
}

export const hasTransformedText = element => textTransformedElements.has(element);

// [text node, metadata] pairs, if `text-transform` applies to `element` or did at its last scan.
export function computeTextMetadata(element, isTransformed) {
  if (isTransformed) textTransformedElements.add(element);
  else if (!textTransformedElements.delete(element)) return [];
  return [...element.childNodes, ...element.shadowRoot?.childNodes ?? []].filter(isNonBlankText)
    .map(node => [node, isTransformed ? { source_text: normalizeWhitespace(node.data) } : null]);
}

// [text node, metadata] pairs. The tree has no node for a presentational block, so its text would merge with its
// siblings'.
export function computeBlockBoundaries(block) {
  // No filter callback, which could not run while the page is paused.
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  let first = walker.firstChild();
  while (first && !first.data.trim()) first = walker.nextNode();
  if (!first) return [];
  walker.currentNode = block;
  let last = walker.lastChild();
  while (!last.data.trim()) last = walker.previousNode();
  const item = first.parentElement.closestMatching('li');
  const followsListMarker = !!item && block.contains(item) && getComputedStyle(item).listStyleType !== 'none';
  return [[first, { starts_block: !followsListMarker }], [last, { ends_block: true }]];
}

function mayBeIcon(element, display) {
  const hasIconContent = !element.firstChild || element.firstElementChild?.localName === 'svg';
  return hasIconContent && (display !== 'inline' || !!element.offsetWidth);
}

function hasInlineAxNode(element) {
  return !!(element.closestMatching('label') || element.shadowRoot)
    || NODE_CREATING_ATTRIBUTES.some(name => element.hasAttribute(name));
}

// Chromium reports the options of a disabled select as disabled, and still does once it is enabled.
function isFalselyDisabled(option) {
  return !option.closestMatching('option[disabled],optgroup[disabled]')
    && !!findClosest(option, node => node.disabled === true || wasDisabledToggled(node));
}

// The states that the tree lacks, and those that it reports incorrectly.
function getStateMetadata(element, tag) {
  const states = [], suppressed = [], sort = element.getAttribute('aria-sort');
  if (element.getAttribute('aria-required') === 'true') states.push('required');
  if (sort === 'ascending' || sort === 'descending') states.push(`sort=${sort}`);
  if (tag === 'input' && hasControlledCheckedState(element)) {
    (element.getAttribute('aria-checked') === 'true' ? states : suppressed).push('checked');
  }
  if (tag === 'option' && isFalselyDisabled(element)) suppressed.push('disabled');
  return states.length + suppressed.length ? { states, suppressed_states: suppressed } : null;
}
