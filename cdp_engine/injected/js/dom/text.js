// An element's rendered text.

import { normalizeWhitespace } from '../utils/strings.js';
import { getAutoElements, isInSkippedContent, isSkippingContent } from './content_visibility.js';
import { isPasswordField } from './secrets.js';
import { getRenderedChildren, isElement } from './traversal.js';

export const padUnlessInline = (element, text) => (
  element.localName === 'br' || getComputedStyle(element).display !== 'inline' ? ` ${text} ` : text);

// Unlike `innerText`, includes shadow roots, the values of inputs and skipped content.
export function getFlatTreeText(element) {
  if (element.localName === 'input') return isPasswordField(element) ? '' : element.value;
  const showsOwnText = getComputedStyle(element).visibility === 'visible';
  return getRenderedChildren(element).map(node => {
    if (!isElement(node)) return showsOwnText && node.nodeType === Node.TEXT_NODE ? node.data : '';
    const isRendered = node.checkVisibility() || getComputedStyle(node).display === 'contents';
    return isRendered ? padUnlessInline(node, getFlatTreeText(node)) : '';
  }).join('');
}

// `innerText`, unless that would omit skipped content.
export function getInnerText(element) {
  const hasSkippedContent = isInSkippedContent(element)
    || getAutoElements().some(node => element.contains(node) && isSkippingContent(node));
  return hasSkippedContent ? getFlatTreeText(element) : element.innerText;
}

export function getVisibleText(element) {
  return element.checkVisibility({ visibilityProperty: true }) ? normalizeWhitespace(getInnerText(element)) : '';
}
