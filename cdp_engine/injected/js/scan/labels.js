// Changes to labels for which Chromium sends no reliable accessibility update.

import { isInSkippedContent } from '../dom/content_visibility.js';
import { isInputProxyLabel } from '../dom/element_state.js';
import { addWithAncestors, findClosest, getReferencedElements, isInDocument } from '../dom/traversal.js';

const LABEL_ATTRIBUTES = new Set(['aria-label', 'aria-labelledby', 'for', 'role', 'title', 'type']);
const LABEL_SELECTOR = '[id],label';

// Chromium ignores the text of a checkbox's or radio button's label unless the label has a name or a role. After an
// attribute change it decides that again at some later layout, and sends no update.
const changedLabels = new Set();
// The tree names an element's labels only while they give it a name, so the cache cannot link an empty label to it.
const labelledByElements = new Set();

export function trackLabelChange(element, attributeName) {
  if (!LABEL_ATTRIBUTES.has(attributeName)) return;
  if (element.localName === 'label') changedLabels.add(element);
  else if (element.localName === 'input') for (const label of element.labels ?? []) changedLabels.add(label);
}

export function trackLabelledBy(element) {
  if (element.hasAttribute('aria-labelledby')) labelledByElements.add(element);
}

export function getChangedLabelTexts() {
  for (const label of changedLabels) if (!isInDocument(label)) changedLabels.delete(label);
  return [...changedLabels].filter(label => isInputProxyLabel(label) && !isInSkippedContent(label))
    .flatMap(label => [...label.childNodes].filter(node => node.nodeType === Node.TEXT_NODE));
}

export function getRelabelledElements({ modified, invalidated, added }) {
  const changedElements = new Set();
  for (const element of [...modified, ...invalidated, ...added]) addWithAncestors(changedElements, element);
  if (!changedElements.size) return [];
  for (const element of labelledByElements) if (!isInDocument(element)) labelledByElements.delete(element);
  const isChanged = label => (
    changedElements.has(label) || findClosest(label, node => invalidated.has(node) || added.has(node)));
  const controls = [...changedElements].filter(element => element.localName === 'label').map(label => label.control);
  const referrers = [...labelledByElements]
    .filter(element => getReferencedElements(element, 'aria-labelledby').some(isChanged));
  return [...controls, ...referrers].filter(Boolean);
}

// A hidden label has no accessibility node whose removal Chromium would report.
export function getRemovedLabels({ removed }) {
  return [...removed]
    .flatMap(root => [...root.matchesSelector(LABEL_SELECTOR) ? [root] : [], ...root.querySelectorAll(LABEL_SELECTOR)])
    .filter(label => !isInDocument(label));
}
