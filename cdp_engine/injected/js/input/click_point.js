// Finds a point at which the pointer hits an element, or reports what prevents that.

import { CONTROL_SELECTOR, FRAME_SELECTOR } from '../dom/constants.js';
import { describeElement, findOpenModal, getBoxes, getElementAtPoint, isVisible } from '../dom/element_state.js';
import { containsNode, findClosest, getParent } from '../dom/traversal.js';
import { checkActionability, getClickSurfaces, isHitTarget, isMoving } from './actionability.js';
import { interceptPointer } from './interceptor.js';
import { findScroller } from './scroll.js';

// As fractions of a box's width and height.
const SAMPLE_POINTS = [
  [0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.08, 0.1], [0.92, 0.1], [0.08, 0.9], [0.92, 0.9],
];
const GRID_COLUMN_COUNT = 24, GRID_ROW_COUNT = 8, MAX_SAMPLED_BOX_COUNT = 5;
const SCROLL_ALIGNMENTS = ['center', 'end', 'start'];
const SCROLL_OFFSET_RATIOS = [0.25, -0.25, 0.38, -0.38]; // From the center, as fractions of the scroller's height.

// With `intercept`, `element` must be enabled, and the next pointer events are checked against it.
export function findClickPoint(element, intercept) {
  const failure = checkActionability(element, intercept) ?? (isMoving(element) ? 'moving' : null);
  if (failure) return { failure };
  let cover = null, hasScrolled = false;
  for (const surface of getClickSurfaces(element).filter(isVisible)) {
    for (const { samplePoints, isScrolled } of iterateScrollPositions(surface)) {
      hasScrolled ||= isScrolled;
      const result = hitTestSurface(element, surface, samplePoints);
      if (result.hit && (isScrolled || !result.isClipped)) {
        const isFrameElement = result.hit.matchesSelector(FRAME_SELECTOR);
        if (intercept) interceptPointer(element, isFrameElement);
        return { x: result.x, y: result.y, hasScrolled, isFrameElement };
      }
      cover ??= result.cover;
    }
  }
  return describeFailedHitTest(cover, element);
}

// Like `findClickPoint`, for a point in the viewport of `frame`.
export function findFrameClickPoint(frame, frameX, frameY, intercept) {
  if (isMoving(frame)) return { failure: 'moving' };
  let cover = null;
  for (const block of [null, 'nearest', ...SCROLL_ALIGNMENTS]) {
    if (block) frame.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    const { x, y } = mapPointFromFrame(frame, frameX, frameY), hit = getElementAtPoint(x, y, frame);
    if (hit === frame) {
      if (intercept) interceptPointer(frame, false); // Any event in this document has missed the frame.
      return { x, y, hasScrolled: !!block, isFrameElement: true };
    }
    cover ??= hit;
  }
  return describeFailedHitTest(cover, frame);
}

// Maps a point from the viewport of `frame` to this document's, through the frame element's border and transforms.
export function mapPointFromFrame(frame, x, y) {
  let matrix = new DOMMatrix();
  for (let node = frame; node; node = getParent(node)) matrix = getTransformMatrix(node).multiply(matrix);
  const style = getComputedStyle(frame), box = frame.getBoundingClientRect(), zoom = frame.currentCSSZoom ?? 1;
  const { offsetWidth: width, offsetHeight: height } = frame;
  const project = (left, top) => {
    const point = matrix.transformPoint({ x: (left - width / 2) * zoom, y: (top - height / 2) * zoom });
    return { x: point.x / point.w, y: point.y / point.w };
  };
  // The corners anchor the projection to the frame's bounding box.
  const corners = [0, width].flatMap(left => [project(left, 0), project(left, height)]);
  const point = project(
    x + frame.clientLeft + parseFloat(style.paddingLeft), y + frame.clientTop + parseFloat(style.paddingTop));
  const getCoordinate = axis => box[axis] + point[axis] - Math.min(...corners.map(corner => corner[axis]));
  return { x: getCoordinate('x'), y: getCoordinate('y') };
}

// Input coordinates are relative to the visual viewport, which on an emulated phone differs from the layout viewport.
export function mapPointToVisualViewport(x, y) {
  return { x: x - visualViewport.offsetLeft, y: y - visualViewport.offsetTop };
}

function getTransformMatrix(element) {
  const { transform, rotate, scale } = getComputedStyle(element);
  return new DOMMatrix([
    /^[-\d.]+deg$/.test(rotate) && `rotate(${rotate})`,
    scale !== 'none' && `scale(${scale.split(' ').slice(0, 2)})`,
    transform !== 'none' && transform,
  ].filter(Boolean).join(' '));
}

function getGridPoints() {
  return Array.from({ length: GRID_COLUMN_COUNT * GRID_ROW_COUNT }, (_, index) => [
    (index % GRID_COLUMN_COUNT + 0.5) / GRID_COLUMN_COUNT,
    (Math.floor(index / GRID_COLUMN_COUNT) + 0.5) / GRID_ROW_COUNT,
  ]);
}

// Scrolls `surface` to one position after another, to move it out from under fixed and sticky elements.
function* iterateScrollPositions(surface) {
  const align = block => (
    surface.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' }));
  yield { samplePoints: SAMPLE_POINTS, isScrolled: false };
  for (const block of SCROLL_ALIGNMENTS) {
    align(block);
    yield { samplePoints: SAMPLE_POINTS, isScrolled: true };
  }
  const scroller = findScroller(surface, true);
  for (const ratio of SCROLL_OFFSET_RATIOS) {
    align('center');
    scroller.scrollBy({ top: ratio * scroller.clientHeight, behavior: 'instant' });
    yield { samplePoints: SAMPLE_POINTS, isScrolled: true };
  }
  align('center');
  yield { samplePoints: getGridPoints(), isScrolled: true };
}

function getAreaBox(area, image) {
  const box = image.getBoundingClientRect(), coords = area.coords.split(/[\s,]+/).map(Number);
  if (coords.length < 3) return box;
  const [xs, ys] = [0, 1].map(axis => (/^circ/i.test(area.shape)
    ? [coords[axis] - coords[2], coords[axis] + coords[2]] : coords.filter((_, index) => index % 2 === axis)));
  const x = Math.min(...xs), y = Math.min(...ys);
  return new DOMRect(box.x + x, box.y + y, Math.max(...xs) - x, Math.max(...ys) - y);
}

// Whether a control between `hit` and `element` would handle the click itself.
function hitsNestedControl(hit, element) {
  const control = findClosest(hit, node => node === element || node.matchesSelector(CONTROL_SELECTOR));
  return control !== element && control !== element.control && containsNode(element, control);
}

// Returns {x, y, hit, isClipped}, or {cover} if no point hits `element`.
function hitTestSurface(element, surface, samplePoints) {
  const boxes = element.localName === 'area' ? [getAreaBox(element, surface)] : getBoxes(surface);
  let cover = null, fallback = null;
  for (const box of boxes.slice(0, MAX_SAMPLED_BOX_COUNT)) {
    const left = Math.max(box.left, 0), top = Math.max(box.top, 0);
    const width = Math.min(box.right, innerWidth) - left, height = Math.min(box.bottom, innerHeight) - top;
    if (width <= 0 || height <= 0) continue;
    for (const [xRatio, yRatio] of samplePoints) {
      const x = left + width * xRatio, y = top + height * yRatio, hit = getElementAtPoint(x, y, surface);
      if (!isHitTarget(hit, element)) cover ??= hit;
      else if (hitsNestedControl(hit, element)) fallback ??= { x, y, hit, isClipped: false };
      else return { x, y, hit, isClipped: height < Math.min(box.height, 20) - 1 };
    }
  }
  return fallback ?? { cover };
}

function describeFailedHitTest(cover, element) {
  if (!cover) return { failure: 'outside' };
  if (containsNode(cover, element)) {
    if (getComputedStyle(element).pointerEvents === 'none') return { failure: 'inert' };
    return { failure: 'covered', blocker: describeElement(findOpenModal() ?? cover) };
  }
  // The outermost positioned ancestor identifies an overlay better than the leaf that was hit.
  let overlay = cover;
  for (let node = cover; node && !containsNode(node, element); node = getParent(node)) {
    if (getComputedStyle(node).position !== 'static') overlay = node;
  }
  return { failure: 'covered', blocker: describeElement(overlay) };
}
