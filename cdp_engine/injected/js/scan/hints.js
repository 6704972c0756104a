// Identifiers for controls that have no accessible name.

import { getTestIdAttribute } from '../dom/test_id.js';
import { normalizeWhitespace, truncate } from '../utils/strings.js';

export const ICON_CLASS = /icon|^(fa|bi|mdi|ri|ti|pi|bx|lucide|feather|codicon|octicon)-/i;
const GENERIC_CLASS = /^(btn|button|icon|fa[srb]?|bi|fa-(solid|regular|fw|lg|sm))$|^(css|sc|jsx)-/;
const UTILITY_CLASS = /^(btn|[mp][trblxy]?|[wh]|text|bg|flex|items|justify|gap|border|rounded)(-|$)|[:[]/;
const GENERATED_ID = /\d{3}|[:«]|^_r_/;
const MAX_SEARCHED_DESCENDANT_COUNT = 8, MAX_HINT_LENGTH = 40;

const getAttribute = (node, name) => node.getAttribute(name) || '';
const getClasses = node => [...node.classList].filter(name => !GENERIC_CLASS.test(name) && !UTILITY_CLASS.test(name));
const getFileName = url => (
  url.startsWith('data:') ? '' : url.split(/[/#]/).filter(Boolean).pop()?.split('?')[0] ?? '');
const getSourceUrl = node => (
  getAttribute(node, 'src') || getAttribute(node, 'href') || getAttribute(node, 'xlink:href'));
const findFirstValue = (nodes, getValue) => nodes.reduce((value, node) => value || getValue(node), '');

export function getHint(element) {
  const descendants = [...element.querySelectorAll('*')].slice(0, MAX_SEARCHED_DESCENDANT_COUNT);
  const nodes = [element, ...descendants], id = getAttribute(element, 'id');
  const isField = element.matchesSelector('input,select,textarea');
  const hint = findFirstValue(nodes, node => getAttribute(node, getTestIdAttribute()))
    || (GENERATED_ID.test(id) ? '' : id)
    || findFirstValue(nodes, node => getAttribute(node, 'data-icon') || getAttribute(node, 'title'))
    || findFirstValue(nodes, node => getClasses(node).findLast(name => ICON_CLASS.test(name)))
    || (isField ? getAttribute(element, 'name') : normalizeWhitespace(element.textContent))
    || findFirstValue(descendants, node => getFileName(getSourceUrl(node)))
    || getFileName(getAttribute(element, 'href'))
    || findFirstValue(nodes, node => getClasses(node)[0]);
  return truncate(normalizeWhitespace(hint).replace(/[[\]]/g, ''), MAX_HINT_LENGTH);
}

export function mayLackName(element) {
  if (element.getAttribute('aria-label')?.trim()) return false;
  if (element.labels && element.localName !== 'button') return true;
  if (!element.firstElementChild) return !/[\p{L}\p{N}]/u.test(element.textContent);
  return !element.textContent.trim() || !!element.querySelector('[aria-hidden=true]');
}
