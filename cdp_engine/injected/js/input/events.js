// Observes trusted input events, with listeners that are registered before any of the page's. The browser acknowledges
// input even when it drops or misroutes it, so only these show that it reached this document.

import { FRAME_SELECTOR } from '../dom/constants.js';
import { getElementAtPoint } from '../dom/element_state.js';
import { canRunCallbacks } from '../utils/timing.js';

export const BUTTON_EVENTS = [
  'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu',
];
export const TEXT_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput', 'textInput'];
const DRAG_EVENTS = ['dragstart', 'dragover'];

let inputFilter = null, hasInput = false, hasMoveFallenThrough = false, lastDragEvents = {};

// `document.open()` removes listeners, so this is called again for each action.
export function addInputListeners() {
  for (const type of [...BUTTON_EVENTS, 'pointermove', ...TEXT_EVENTS, ...DRAG_EVENTS]) {
    addEventListener(type, onInputEvent, true);
  }
  addEventListener('mousemove', onInputEvent); // After the page's listeners, to see what they put under the pointer.
}

// `filter` is called with each trusted input event, and may cancel it. Null removes it.
export function setInputFilter(filter) {
  inputFilter = filter;
}

export const hasReceivedInput = () => hasInput;

export function resetReceivedInput() {
  hasInput = false;
}

// Until an out-of-process frame is painted, the browser dispatches its pointer events to its frame element.
export function hasFallenThroughFrame({ target, offsetX, offsetY }) {
  if (!target.matchesSelector?.(FRAME_SELECTOR) || !target.contentWindow) return false;
  const style = getComputedStyle(target), zoom = target.currentCSSZoom ?? 1;
  const isInContentBox = (offset, size, startPadding, endPadding) => (
    offset / zoom >= parseFloat(startPadding) && offset / zoom < size - parseFloat(endPadding));
  return isInContentBox(offsetX, target.clientWidth, style.paddingLeft, style.paddingRight)
    && isInContentBox(offsetY, target.clientHeight, style.paddingTop, style.paddingBottom);
}

export function takeMoveFallThrough() {
  const result = hasMoveFallenThrough;
  hasMoveFallenThrough = false;
  return result;
}

// Those of (`x`, `y`) and the viewport's corners at which this document receives a move. A PDF viewer covers them all.
export function getInputProbePoints(x, y) {
  if (!canRunCallbacks() || document.contentType === 'application/pdf') return [];
  addInputListeners();
  const right = visualViewport.width - 1, bottom = visualViewport.height - 1;
  return [[x, y], [1, 1], [right, 1], [1, bottom], [right, bottom]]
    .filter(point => getElementAtPoint(...point, document)?.matchesSelector(FRAME_SELECTOR) === false);
}

export function getDragState() {
  const { dragstart, dragover } = lastDragEvents;
  const isAccepted = dragover?.defaultPrevented
    ? dragover.dataTransfer.dropEffect !== 'none' : !!dragover?.target.matchesSelector('input,textarea,:read-write');
  const hasStarted = !!dragstart && !dragstart.defaultPrevented;
  return { hasStarted, hasArrived: !!dragover || !canRunCallbacks(), isAccepted };
}

export function resetDragState() {
  lastDragEvents = {};
}

function onInputEvent(event) {
  if (!event.isTrusted) return;
  hasInput ||= /^(pointer|key)/.test(event.type); // Inserted text and drops arrive even when other input is dropped.
  if (event.type === 'pointermove') hasMoveFallenThrough = hasFallenThroughFrame(event);
  if (DRAG_EVENTS.includes(event.type)) lastDragEvents[event.type] = event;
  inputFilter?.(event);
}

addInputListeners();
