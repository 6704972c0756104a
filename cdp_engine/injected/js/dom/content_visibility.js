// The elements with `content-visibility: auto`. Off screen, they skip their content: it is neither laid out nor in the
// accessibility tree.

import { findClosest, getRenderedChildren, isElement, isInDocument, isNonBlankText } from './traversal.js';

const autoElements = new Set();

export function trackAutoElement(element) {
  autoElements.add(element);
}

export function pruneAutoElements() {
  for (const element of autoElements) if (!isInDocument(element)) autoElements.delete(element);
}

export const isAutoElement = element => autoElements.has(element);

export const hasAutoElements = () => autoElements.size > 0;

export const getAutoElements = () => [...autoElements];

export function isSkippingContent(element) {
  if (getComputedStyle(element).contentVisibility !== 'auto' || !element.checkVisibility()) return false;
  const children = getRenderedChildren(element);
  for (const child of children) { // Extended during iteration.
    if (!isElement(child)) continue;
    if (child.checkVisibility()) return !child.checkVisibility({ contentVisibilityAuto: true });
    if (getComputedStyle(child).display === 'contents') children.push(...getRenderedChildren(child));
  }
  const hasBuiltInContent = element.matchesSelector('audio,canvas,details,input,select,textarea,video');
  if (children.some(isNonBlankText) && !hasBuiltInContent) return !element.innerText;
  // Generated and built-in content cannot be probed. Outside the viewport, assume that it is skipped.
  const hasGeneratedContent = ['::before', '::after']
    .some(pseudo => getComputedStyle(element, pseudo).content !== 'none');
  if (!hasGeneratedContent && !hasBuiltInContent) return false;
  const { top, right, bottom, left } = element.getBoundingClientRect();
  return bottom < 0 || right < 0 || top > innerHeight || left > innerWidth;
}

export function isInSkippedContent(element) {
  return hasAutoElements() && !!findClosest(element, node => autoElements.has(node) && isSkippingContent(node));
}
