// Finds the content that a single full-page capture misses.

import { FRAME_SELECTOR } from '../dom/constants.js';
import { getElementAtPoint, isVisible } from '../dom/element_state.js';
import { containsNode, walkElements } from '../dom/traversal.js';
import { getPageScroller } from '../input/scroll.js';
import { serializeWithNodes } from '../utils/serialization.js';
import { raceDeadline } from '../utils/timing.js';

const MIN_CONTAINER_AREA_RATIO = 0.25, MAX_PAGE_OVERFLOW_RATIO = 0.5, FONT_TIMEOUT_MS = 2000;

// Resolves with the device pixel ratio, which a screenshot needs next.
export async function waitForFonts() {
  await raceDeadline(document.fonts.ready, performance.now() + FONT_TIMEOUT_MS);
  return devicePixelRatio;
}

export function findElements(predicate) {
  const matches = [];
  if (!document.documentElement) return matches;
  walkElements(document.documentElement, true, element => {
    if (predicate(element)) matches.push(element);
    return true;
  });
  return matches;
}

export function findSkippableElements() {
  return findElements(element => getComputedStyle(element).contentVisibility === 'auto' && element.checkVisibility());
}

// The part of the scroller's padding box that is inside the viewport.
export function getScrollport(scroller) {
  const { clientWidth, clientHeight } = getPageScroller();
  if (scroller === getPageScroller()) return new DOMRect(0, 0, clientWidth, clientHeight);
  const box = scroller.getBoundingClientRect(), scale = getRenderScale(scroller);
  const left = box.left + scroller.clientLeft * scale, top = box.top + scroller.clientTop * scale;
  const right = Math.min(left + scroller.clientWidth * scale, clientWidth);
  const bottom = Math.min(top + scroller.clientHeight * scale, clientHeight);
  const x = Math.max(left, 0), y = Math.max(top, 0);
  return new DOMRect(x, y, Math.max(right - x, 0), Math.max(bottom - y, 0));
}

// Viewport pixels for each of the scroller's own pixels, under `zoom` or a transform.
export function getRenderScale(scroller) {
  const { height } = scroller.getBoundingClientRect(), { offsetHeight } = scroller;
  return scroller === getPageScroller() || Math.abs(height - offsetHeight) < 1 ? 1 : height / offsetHeight;
}

// A page that starts at its right edge has negative `scrollX` values. Returns the distance to its left edge.
export function getPageScrollOrigin() {
  const page = getPageScroller(), { direction, writingMode } = getComputedStyle(document.body ?? page);
  const startsAtRight = writingMode === 'horizontal-tb' ? direction === 'rtl' : writingMode.endsWith('-rl');
  return startsAtRight ? page.scrollWidth - page.clientWidth : 0;
}

export const getPageScrollOffset = () => [scrollX + getPageScrollOrigin(), scrollY];

// In a layout that scrolls a panel instead of the page: the containers and frames that may be that panel.
// The largest comes first, of those that nothing covers and then of the rest.
export function findScrollContainers() {
  const page = getPageScroller(), viewport = getScrollport(page), overflow = page.scrollHeight - page.clientHeight;
  const getArea = element => { const { width, height } = getScrollport(element); return width * height; };
  const isCandidate = element => (element.matchesSelector(FRAME_SELECTOR) || isScrollContainer(element))
    && getArea(element) >= MIN_CONTAINER_AREA_RATIO * viewport.width * viewport.height && isVisible(element);
  const isUncovered = element => {
    const { x, y, width, height } = getScrollport(element);
    return containsNode(element, getElementAtPoint(x + width / 2, y + height / 2, element));
  };
  const candidates = overflow > MAX_PAGE_OVERFLOW_RATIO * viewport.height ? [] : findElements(isCandidate);
  const containers = candidates.sort((a, b) => isUncovered(b) - isUncovered(a) || getArea(b) - getArea(a))
    .map(element => ({ element, isFrame: element.matchesSelector(FRAME_SELECTOR) }));
  return serializeWithNodes({ pageScrolls: overflow > 1, containers });
}

// Outside the viewport, Chromium paints neither a cross-origin frame nor `content-visibility: auto` content, and does
// not load a lazy frame. Returns those boxes in page coordinates.
export function findUnpaintedBoxes() {
  const viewport = getScrollport(getPageScroller()), [offsetX, offsetY] = getPageScrollOffset();
  const getOffscreenBoxes = elements => elements.map(element => element.getBoundingClientRect())
    .filter(box => box.left < 0 || box.top < 0 || box.right > viewport.right + 1 || box.bottom > viewport.bottom + 1);
  const frames = findElements(element => element.matchesSelector(FRAME_SELECTOR) && isVisible(element)
    && (hasCrossOriginContent(element) || isUnloadedLazyFrame(element)));
  const skipped = getOffscreenBoxes(findSkippableElements());
  return [...getOffscreenBoxes(frames), ...skipped.length ? [getBoundingBox(skipped)] : []]
    .map(box => [box.x + offsetX, box.y + offsetY, box.width, box.height]);
}

function isScrollContainer(element) {
  if (element === getPageScroller() || element.scrollHeight <= element.clientHeight + 1) return false;
  // The body's `overflow` applies to the viewport unless the root element has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible') return false;
  return /auto|scroll/.test(getComputedStyle(element).overflowY) && !element.matchesSelector('html,select,textarea');
}

function hasCrossOriginContent({ contentWindow, contentDocument }) {
  return !!contentWindow
    && (!contentDocument || [...contentDocument.querySelectorAll(FRAME_SELECTOR)].some(hasCrossOriginContent));
}

const isUnloadedLazyFrame = frame => frame.loading === 'lazy' && frame.contentDocument?.URL === 'about:blank';

function getBoundingBox(boxes) {
  const getExtreme = (choose, edge) => boxes.map(box => box[edge]).reduce((a, b) => choose(a, b));
  const left = getExtreme(Math.min, 'left'), top = getExtreme(Math.min, 'top');
  return new DOMRect(left, top, getExtreme(Math.max, 'right') - left, getExtreme(Math.max, 'bottom') - top);
}
