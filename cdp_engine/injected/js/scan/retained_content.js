// The skipped roots whose content Python has fetched and retains, and the changes that make that content stale.

import { isSkippingContent } from '../dom/content_visibility.js';
import { getFocusedElement } from '../dom/element_state.js';
import { findClosest, getLineage, getParent, isInDocument, walkElements } from '../dom/traversal.js';
import { getChanges } from './mutations.js';

const styleSignatures = new Map(); // Root whose retained content is current -> its style signature when fetched.
const restyledRoots = new Set(); // The roots whose signature must be compared again.
let previousModalCount = 0;

export const isRetainedRoot = root => styleSignatures.has(root);

export function isInRetainedContent(element) {
  return styleSignatures.size > 0 && isInDocument(element)
    && !!findClosest(element, node => styleSignatures.has(node) && isSkippingContent(node));
}

export function retainRoot(root) {
  styleSignatures.set(root, getStyleSignature(root));
}

export function releaseRoot(root) {
  styleSignatures.delete(root);
}

// Call before `clearChanges`.
export function invalidateRetainedContent(hasGlobalStyleChange) {
  if (!styleSignatures.size) return;
  const { modified, restyled, invalidated, added, hasOverflowed } = getChanges();
  const modalCount = document.querySelectorAll('dialog:modal').length;
  const hasModalChange = modalCount !== previousModalCount || [...modified].some(node => node.localName === 'dialog');
  previousModalCount = modalCount;
  if (hasOverflowed || hasModalChange) {
    styleSignatures.clear();
    return;
  }
  for (const element of [...modified, ...restyled, ...invalidated, ...added]) {
    for (let node = element; node; node = getParent(node)) releaseRoot(node);
  }
  // A selector reaches from an element to its descendants, and to its siblings and theirs.
  const styleScopes = new Set([...restyled, ...modified].map(element => getParent(element) ?? element));
  for (const root of styleSignatures.keys()) {
    const isRenumbered = root.localName === 'li' && modified.has(getParent(root));
    if (isRenumbered || findClosest(root, node => invalidated.has(node) || added.has(node))) releaseRoot(root);
    else if (hasGlobalStyleChange || findClosest(root, node => styleScopes.has(node))) restyledRoots.add(root);
  }
}

// Releases the roots that are not in `skippedRoots`, and those whose styles have changed.
export function releaseStaleRoots(skippedRoots) {
  for (const [root, signature] of styleSignatures) {
    const isStale = !skippedRoots.has(root) || (restyledRoots.has(root) && getStyleSignature(root) !== signature);
    if (isStale) releaseRoot(root);
  }
  restyledRoots.clear();
}

// Chromium reports no style change in skipped content, so the styles that affect the tree are compared instead.
function getStyleSignature(root) {
  const parts = [];
  walkElements(root, true, element => {
    const { display, visibility, textTransform, contentVisibility } = getComputedStyle(element);
    parts.push(display, visibility, textTransform, contentVisibility === 'hidden');
    if (display === 'none' || contentVisibility === 'hidden') return undefined;
    parts.push(getComputedStyle(element, '::before').content, getComputedStyle(element, '::after').content);
    return true;
  });
  return parts.join();
}

// Focus makes an element render its content, and updates for retained nodes are discarded.
for (const type of ['focusin', 'focusout']) {
  addEventListener(type, event => {
    if (styleSignatures.size) [...event.composedPath(), ...getLineage(getFocusedElement())].forEach(releaseRoot);
  }, true);
}
