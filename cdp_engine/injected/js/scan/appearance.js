// Chromium may send no update when a style shows or hides an element, changes the case of its text, or
// generates content in it.

import { getParent, isInDocument } from '../dom/traversal.js';
import { invalidateSubtree, markModified, markRestyled } from './mutations.js';
import { hasScanned } from './style_rules.js';

const appearances = new WeakMap(); // An element with the default appearance has no entry.
const generatedContents = new WeakMap();
// Polled by each scan, since `:hover` or `:checked` can show one without a mutation.
const onceInvisibleElements = new Set();

export function trackAppearance(element, style) {
  const appearance = getAppearance(style);
  if (appearance === appearances.get(element)) return;
  appearances.set(element, appearance);
  const isInvisibleRoot = appearance === 'invisible' && appearances.get(getParent(element)) !== appearance;
  if (isInvisibleRoot) onceInvisibleElements.add(element);
  if (hasScanned()) invalidateSubtree(element);
}

// If one restyle both rebuilds an element's layout object and adds a pseudo-element, only its parent is reported.
export function trackGeneratedContent(element) {
  const content = ['::before', '::after'].map(pseudo => getComputedStyle(element, pseudo).content).join();
  if (content === (generatedContents.get(element) ?? 'none,none')) return;
  generatedContents.set(element, content);
  markModified(element);
}

export function pollInvisibleElements() {
  for (const element of onceInvisibleElements) {
    const previous = appearances.get(element);
    if (isInDocument(element)) trackAppearance(element, getComputedStyle(element));
    else onceInvisibleElements.delete(element);
    if (appearances.get(element) !== previous) markRestyled(element);
  }
}

function getAppearance({ display, visibility, textTransform, contentVisibility }) {
  if (display === 'none') return display;
  if (visibility !== 'visible') return 'invisible';
  if (contentVisibility !== 'visible') return `${contentVisibility} ${textTransform}`;
  return textTransform === 'none' ? undefined : textTransform;
}
