// The declared size and the display order of grids and lists. See snapshot/virtualization.py.

import { PRESENTATIONAL_SELECTOR } from '../dom/constants.js';
import { findClosest, getParent, isNonBlankText } from '../dom/traversal.js';

export const COLLECTION_TAGS = new Set(['table', 'tr', 'td', 'th', 'ul', 'ol', 'li', 'article']);
// The metadata key, its attribute, and whether -1 is valid and means "unknown".
const COLLECTION_ATTRIBUTES = [
  ['row_count', 'aria-rowcount', true], ['column_count', 'aria-colcount', true], ['set_size', 'aria-setsize', true],
  ['row_index', 'aria-rowindex'], ['column_index', 'aria-colindex'], ['position_in_set', 'aria-posinset'],
];
const ITEM_SELECTOR = 'tr,li,article,'
  + '[role=row],[role=listitem],[role=option],[role=treeitem],[role=article],[role=menuitem]';
const CELL_SELECTOR = 'td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]';
const SIZED_SELECTOR = '[aria-rowcount],'
  + ':is(ul,ol,[role=list],[role=listbox],[role=tree],[role=feed],[role=menu]) [aria-setsize]';
const MIN_VIRTUAL_ROW_COUNT = 3, MAX_MEASURED_ELEMENT_COUNT = 300;

// The parents of positioned items. One that is in no scroll container may be a virtual list that the window scrolls.
const itemContainers = new WeakSet();

// The accessibility tree that CDP returns has none of these attributes.
export function getCollectionMetadata(element) {
  let metadata = null;
  for (const [key, attribute, mayBeUnknown] of COLLECTION_ATTRIBUTES) {
    const value = Number(element.getAttribute(attribute));
    const isValid = Number.isSafeInteger(value) && (value > 0 || (value === -1 && mayBeUnknown));
    if (isValid) metadata = { ...metadata, [key]: value };
  }
  const span = metadata?.column_index && Number(element.getAttribute('aria-colspan') ?? element.colSpan);
  if (Number.isSafeInteger(span) && span > 1) metadata.column_span = span;
  return metadata;
}

// The offset of `element`, or of its presentational wrapper, in the content of the parent.
export function getPositionMetadata(element) {
  const wrapper = getParent(element);
  const item = wrapper && isSingleChildWrapper(wrapper) && element.matchesSelector(ITEM_SELECTOR) ? wrapper : element;
  const positioned = [element, item].find(candidate => isPositionedItem(candidate, getComputedStyle(candidate)));
  const parent = positioned && getParent(positioned);
  if (!parent || !element.checkVisibility()) return null;
  const isItem = element.matchesSelector(ITEM_SELECTOR) || element.firstElementChild?.matchesSelector(ITEM_SELECTOR);
  const isCell = element.matchesSelector(CELL_SELECTOR);
  const isFullWidthRow = () => (
    parent.childElementCount >= MIN_VIRTUAL_ROW_COUNT && element.offsetWidth >= 0.8 * parent.clientWidth);
  if (!isItem && !isCell && !isFullWidthRow()) return null;
  const box = positioned.getBoundingClientRect(), origin = parent.getBoundingClientRect();
  const start = getComputedStyle(parent).direction === 'rtl'
    ? origin.right - box.right - parent.scrollLeft : box.left - origin.left + parent.scrollLeft;
  const top = isCell ? 0 : box.top - origin.top + parent.scrollTop;
  return { offset_top: Math.round(top), offset_start: Math.round(start) };
}

export function getVirtualListMetadata(element, scrollsVertically) {
  const isScrollContainer = node => node !== document.body && node !== document.documentElement
    && node.scrollHeight > node.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(node).overflowY);
  const scrollsWithWindow = () => (
    itemContainers.has(element) && element.clientHeight > innerHeight && !findClosest(element, isScrollContainer));
  const viewportHeight = scrollsVertically ? element.clientHeight : scrollsWithWindow() ? innerHeight : 0;
  const count = viewportHeight && countVirtualRows(element, viewportHeight);
  return count ? { rendered_item_count: count } : null;
}

// The elements whose metadata each scan must recompute because of `element`: layout changes without a mutation.
export function getLayoutDependents(element, style) {
  const parent = isPositionedItem(element, style) && getParent(element);
  if (!parent) return [];
  if (element.matchesSelector(CELL_SELECTOR)) return element.hasAttribute('aria-colindex') ? [] : [element];
  itemContainers.add(parent);
  return [element, parent, ...isSingleChildWrapper(element) ? element.children : []];
}

function isSingleChildWrapper(element) {
  return element.matchesSelector(PRESENTATIONAL_SELECTOR) && element.childElementCount === 1;
}

// An item, a cell or a wrapper of one that is absolutely positioned, so that DOM order need not be display order.
function isPositionedItem(element, style) {
  if (style.position !== 'absolute') return false;
  return element.matchesSelector(`${ITEM_SELECTOR},${CELL_SELECTOR}`)
    || (element.localName === 'div' && !!(element.style.top || element.style.transform || element.style.translate));
}

const hasContent = element => element.shadowRoot || element.textContent.trim() || element.querySelector('img,input');

const hasOwnContent = element => (
  element.matchesSelector('img,svg,canvas,video,iframe,textarea') || [...element.childNodes].some(isNonBlankText));

// The outermost elements with content in `container` that fit in `viewportHeight`. Null if there are too many.
function getContentBlocks(container, viewportHeight) {
  const blocks = [], parents = [container];
  let count = 0;
  for (const parent of parents) {
    const children = parent.localName === 'slot' ? parent.assignedElements() : (parent.shadowRoot ?? parent).children;
    count += children.length;
    if (count > MAX_MEASURED_ELEMENT_COUNT) return null;
    for (const element of children) {
      const { top, bottom, height } = element.getBoundingClientRect();
      if (height && (height < viewportHeight ? hasContent(element) : hasOwnContent(element))) {
        blocks.push({ element, parent, top, bottom });
      } else if (height >= viewportHeight || (!height && getComputedStyle(element).display !== 'none')) {
        parents.push(element);
      }
    }
  }
  return blocks;
}

// A virtual list without ARIA sizes is recognized by its layout: sibling rows fill the viewport, and the rest of the
// scroll range is empty. Returns the number of rendered rows, or 0 if `container` is no such list.
function countVirtualRows(container, viewportHeight) {
  const blocks = getContentBlocks(container, viewportHeight);
  if (!blocks?.length) return 0;
  const rows = [...Map.groupBy(blocks, block => block.parent).values()]
    .reduce((largest, group) => (group.length > largest.length ? group : largest));
  const rowsHeight = rows.reduce((sum, row) => sum + row.bottom - row.top, 0);
  const isUniform = rows.every(row => row.element.localName === rows[0].element.localName);
  if (rows.length < MIN_VIRTUAL_ROW_COUNT || !isUniform || rowsHeight < 0.7 * viewportHeight) return 0;
  const contentTop = container.getBoundingClientRect().top - container.scrollTop;
  const contentEnd = { top: contentTop + container.scrollHeight, bottom: 0 };
  let coveredTo = contentTop, largestGap = 0;
  for (const { top, bottom } of [...blocks.sort((a, b) => a.top - b.top), contentEnd]) {
    largestGap = Math.max(largestGap, top - coveredTo);
    coveredTo = Math.max(coveredTo, bottom);
  }
  // Ordinary content may be padded by up to a viewport, so that its end can be scrolled to the top.
  const isPositioned = getComputedStyle(rows[0].element).position === 'absolute';
  const maxPadding = isPositioned ? 2 * rowsHeight / rows.length : 1.2 * viewportHeight;
  const declaresSize = () => container.closestMatching('[aria-rowcount]') || container.querySelector(SIZED_SELECTOR);
  return largestGap > maxPadding && !declaresSize() ? rows.length : 0;
}
