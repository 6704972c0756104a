// Scrolls the page or a container from one tile of a screenshot to the next.

import { isVisible } from '../dom/element_state.js';
import { containsNode } from '../dom/traversal.js';
import { getPageScroller } from '../input/scroll.js';
import { findElements, findSkippableElements, getPageScrollOrigin, getRenderScale, getScrollport } from './layout.js';

const MAX_OVERLAY_HEIGHT_RATIO = 0.35;

const captures = []; // A stack, since the page may be scrolled while a container is being captured.
let skippedElements = [];

// Saves the scroll positions. A null `container` means the page. Returns the scrollport and how far it scrolls.
export function beginScrollCapture(container) {
  const page = getPageScroller(), scroller = container ?? page;
  const savedPositions = [...new Set([page, scroller])].map(node => [node, node.scrollLeft, node.scrollTop]);
  if (container) page.scrollBy({ top: container.getBoundingClientRect().top, behavior: 'instant' });
  // With `flex-direction: column-reverse`, `scrollTop` starts below zero.
  scroller.scrollTo({ top: -scroller.scrollHeight, behavior: 'instant' });
  const scale = getRenderScale(scroller);
  captures.push({ scroller, savedPositions, minScrollTop: Math.min(scroller.scrollTop, 0), scale });
  const { x, y, width, height } = getScrollport(scroller);
  return { scrollport: [x, y, width, height], scrollRange: (scroller.scrollHeight - scroller.clientHeight) * scale };
}

export function endScrollCapture() {
  for (const [element, left, top] of captures.pop()?.savedPositions ?? []) {
    element.scrollTo({ left, top, behavior: 'instant' });
  }
}

// Scrolls the content's point (`x`, `y`) to the start of the scrollport, clear of overlays, which would otherwise hide
// content and repeat in each tile. Returns the scroll offset, and the content's `y` at which the usable part ends.
export function scrollToTile(x, y, width) {
  const { scroller, minScrollTop, scale } = captures.at(-1), isPage = scroller === getPageScroller();
  const overlays = findElements(element => (
    /fixed|sticky/.test(getComputedStyle(element).position) && !containsNode(element, scroller)));
  const scrollport = getScrollport(scroller), origin = isPage ? getPageScrollOrigin() : 0;
  const scrollAndMeasure = inset => {
    const top = minScrollTop + (y - inset) / scale;
    scroller.scrollTo({ left: isPage ? x - origin : undefined, top, behavior: 'instant' });
    const scrollLeft = isPage ? scroller.scrollLeft + origin : 0, left = scrollport.left + x - scrollLeft;
    return { scrollLeft, ...getOverlayInsets(overlays, scrollport, left, left + width) };
  };
  const { scrollLeft, bottomInset } = scrollAndMeasure(scrollAndMeasure(0).topInset);
  const offset = scroller.scrollTop - minScrollTop, scrollTop = offset * scale;
  const isAtEnd = offset >= scroller.scrollHeight - scroller.clientHeight - 1;
  return { scrollLeft, scrollTop, bottom: scrollTop + scrollport.height - (isAtEnd ? 0 : bottomInset), isAtEnd };
}

export function queueSkippedElements() {
  skippedElements = findSkippableElements();
  return skippedElements.length;
}

// Drops the queued elements that start in the scrollport, and scrolls to the next. Returns false when none is left.
export function scrollToNextSkippedElement() {
  const { scroller, scale } = captures.at(-1), scrollport = getScrollport(scroller);
  const getOffset = element => element.getBoundingClientRect().top - scrollport.top;
  const isShown = element => getOffset(element) >= 0 && getOffset(element) < scrollport.height
    && element.firstElementChild?.checkVisibility({ contentVisibilityAuto: true }) !== false;
  skippedElements = skippedElements.filter(element => containsNode(scroller, element) && !isShown(element));
  const next = skippedElements.shift();
  if (next) scroller.scrollBy({ top: getOffset(next) / scale, behavior: 'instant' });
  return !!next;
}

// The heights that fixed and sticky elements cover at the scrollport's top and bottom, between `left` and `right`.
function getOverlayInsets(overlays, scrollport, left, right) {
  let topInset = 0, bottomInset = 0;
  const maxInset = MAX_OVERLAY_HEIGHT_RATIO * scrollport.height;
  for (const box of overlays.filter(isVisible).map(element => element.getBoundingClientRect())) {
    if (box.right <= left || box.left >= right) continue;
    if (box.bottom - scrollport.top <= maxInset) topInset = Math.max(topInset, box.bottom - scrollport.top);
    if (scrollport.bottom - box.top <= maxInset) bottomInset = Math.max(bottomInset, scrollport.bottom - box.top);
  }
  return { topInset: Math.ceil(topInset), bottomInset: Math.ceil(bottomInset) };
}
