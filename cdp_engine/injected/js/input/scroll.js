// Scrolling the page or a container.

import { findOpenModal } from '../dom/element_state.js';
import { containsNode, findClosest } from '../dom/traversal.js';
import { getVolatileElements } from '../scan/metadata_store.js';
import { waitForPaint } from '../utils/timing.js';

const DEFAULT_SCROLL_RATIO = 0.9;

export const getPageScroller = () => document.scrollingElement ?? document.documentElement;

// The scroll container for `element`, or the page's main one if `element` is null.
export function findScroller(element, isVertical) {
  const overflows = node => (
    isVertical ? node.scrollHeight > node.clientHeight + 1 : node.scrollWidth > node.clientWidth + 1);
  const isScroller = node => node !== document.documentElement && overflows(node)
    && /auto|scroll/.test(getComputedStyle(node)[isVertical ? 'overflowY' : 'overflowX']);
  const getArea = node => node.clientWidth * node.clientHeight;
  const findLargestIn = root => getVolatileElements().filter(node => containsNode(root, node) && isScroller(node))
    .sort((a, b) => getArea(b) - getArea(a))[0];
  const page = getPageScroller();
  if (element && isScroller(element)) return element;
  if (element) return findLargestIn(element) ?? findClosest(element, isScroller) ?? page;
  // Many apps scroll a panel instead of the page.
  const modal = findOpenModal();
  return (modal && findLargestIn(modal)) ?? (overflows(page) ? page : findLargestIn(document.documentElement) ?? page);
}

// `sign` is 1 or -1. A null `amount` means most of the scrollport.
export async function scrollContainer(element, isVertical, sign, amount) {
  const scroller = findScroller(element, isVertical), before = getScrollPosition(scroller, isVertical);
  if (scroller !== document.scrollingElement) scrollIntoViewIfNeeded(scroller);
  const delta = sign * (amount ?? before.size * DEFAULT_SCROLL_RATIO);
  scroller.scrollBy({ [isVertical ? 'top' : 'left']: delta, behavior: 'instant' });
  const { offset, maxOffset } = getScrollPosition(scroller, isVertical);
  await waitForPaint();
  return { offset, maxOffset, distance: Math.abs(offset - before.offset) };
}

// Returns the center of the part of `element` that is in the viewport, even if it is covered.
export function scrollIntoView(element) {
  scrollIntoViewIfNeeded(element);
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return {
    x: (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
    y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
  };
}

function scrollIntoViewIfNeeded(element) {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}

function getScrollPosition(scroller, isVertical) {
  const [offset, size, contentSize] = isVertical
    ? [scroller.scrollTop, scroller.clientHeight, scroller.scrollHeight]
    : [scroller.scrollLeft, scroller.clientWidth, scroller.scrollWidth];
  return { offset: Math.round(Math.abs(offset)), size, maxOffset: Math.max(contentSize - size, 0) };
}
