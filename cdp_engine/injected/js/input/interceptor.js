// The page can change between a hit test and the input. An interceptor cancels input that is about to reach the wrong
// element, and records what happened to the rest. See `InterceptorResult` in results.py.

import { FRAME_SELECTOR } from '../dom/constants.js';
import {
  describeElement, getBoxes, getElementAtPoint, getFocusedElement, hasFocus, isVisible,
} from '../dom/element_state.js';
import { getFieldValue, resolveField, setFieldReplacement } from '../dom/fields.js';
import { isElement } from '../dom/traversal.js';
import { canRunCallbacks } from '../utils/timing.js';
import { getClickSurfaces, isHitTarget, isTargetDisabled } from './actionability.js';
import {
  BUTTON_EVENTS, TEXT_EVENTS, addInputListeners, hasFallenThroughFrame, resetReceivedInput, setInputFilter,
} from './events.js';
import { createReplacementFinder } from './rerender.js';

const MOVE_EVENTS = ['pointermove', 'mousemove'];
const MAX_CODE_BOX_WIDTH = 90;

let result = createResult(), frameOverrides = [];

function createResult() {
  return { wrongTarget: '', wasReceived: false, isUnobservable: false, lostClickReason: '', hasRetainedText: false };
}

// `findWrongTarget(event)` describes what the event would reach, unless that is the expected element.
function installInterceptor(eventTypes, findWrongTarget) {
  removeInterceptor();
  addInputListeners();
  resetReceivedInput();
  result.wasReceived = result.isUnobservable = !canRunCallbacks();
  setInputFilter(event => {
    if (!eventTypes.includes(event.type)) return;
    result.wrongTarget ||= findWrongTarget(event) ?? '';
    if (result.wrongTarget && !MOVE_EVENTS.includes(event.type)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  });
}

export function removeInterceptor() {
  const finalResult = result;
  setInputFilter(null);
  for (const animation of frameOverrides.splice(0)) animation.cancel();
  result = createResult();
  return finalResult;
}

export const isInputBlocked = () => !!result.wrongTarget;

export function interceptPointer(element, isFrameElement) {
  const findReplacement = createReplacementFinder(element);
  const getHit = event => getElementAtPoint(event.clientX, event.clientY, element.isConnected ? element : document);
  const isOverElement = ({ clientX: x, clientY: y }) => getClickSurfaces(element).flatMap(getBoxes)
    .some(box => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
  const handlers = {
    // A frame that the move has put under the pointer would get the press unobserved, so it is made inert for now.
    move(event) {
      const hit = getHit(event);
      if (!hit?.matchesSelector(FRAME_SELECTOR) || isHitTarget(hit, element)) return null;
      frameOverrides.push(hit.animate({ pointerEvents: ['none', 'none'] }, { fill: 'forwards' }));
      return describeElement(hit);
    },
    pointerdown(event) {
      if (hasFallenThroughFrame(event)) return 'the page around a frame that is not drawn yet';
      const hit = getHit(event);
      element = findReplacement(hit) ?? element;
      let wrongTarget = null;
      if (!isHitTarget(hit, element)) wrongTarget = describeElement(hit ?? document.documentElement);
      else if (isTargetDisabled(element)) wrongTarget = 'it while it was disabled';
      if (!wrongTarget) result.wasReceived = true;
      else if (result.wasReceived) result.lostClickReason ||= `the second press would have gone to ${wrongTarget}`;
      return wrongTarget;
    },
    // A press that opens a menu over its own button, or removes it, has had its effect. Other changes lose the click.
    pointerup(event) {
      const hit = getHit(event), isMiss = !isHitTarget(hit, element);
      if (isMiss && findReplacement(hit)) {
        result.lostClickReason ||= event.button ? '' : 'the page drew it again before the release';
      } else if (isMiss && getClickSurfaces(element).some(isVisible) && !isOverElement(event)) {
        result.lostClickReason ||= 'it moved away before the release';
      } else if (isTargetDisabled(element)) {
        result.lostClickReason ||= 'it was disabled before the release';
      }
      return null;
    },
    click({ target }) {
      if (isHitTarget(target, findReplacement(target) ?? element)) result.lostClickReason = '';
      return null;
    },
  };
  installInterceptor(
    [...BUTTON_EVENTS, ...MOVE_EVENTS],
    event => handlers[MOVE_EVENTS.includes(event.type) ? 'move' : event.type]?.(event),
  );
  result.isUnobservable ||= isFrameElement;
}

const isCodeBox = element => element.localName === 'input' && element.offsetWidth <= MAX_CODE_BOX_WIDTH;

// With `replace`, the content is selected again when the text arrives: input masks move the caret just after focus.
export function interceptFieldText(initialField, replace) {
  const initialValue = getFieldValue(initialField);
  let field = initialField;
  installInterceptor(TEXT_EVENTS, ({ type }) => {
    if (type === 'keyup' || type === 'keypress') return null;
    if (hasFocus(field)) {
      if (replace && !result.wasReceived) field.select?.();
      result.hasRetainedText ||= type === 'keydown' && getFieldValue(field) !== initialValue;
      result.wasReceived = true;
      return null;
    }
    // The focus may move from a full box of a one-time code to the next, and from a field to its replacement.
    const next = getFocusedElement() ?? document.documentElement;
    const isFull = field.maxLength > 0
      ? field.value.length >= field.maxLength : isCodeBox(field) && isCodeBox(next) && !!field.value;
    const isReplaced = !field.isConnected && ['localName', 'type', 'name'].every(key => next[key] === field[key]);
    const isExpected = result.wasReceived && (isFull || isReplaced);
    if (!isExpected || !next.matchesSelector('input,textarea,[contenteditable]')) return describeElement(next);
    if (isReplaced && resolveField(initialField) === field) setFieldReplacement(initialField, next);
    field = next;
    return null;
  });
}

export function interceptText(target) {
  interceptFieldText(resolveField(target), false);
}

// For a document that the text must not reach.
export function blockText() {
  interceptFieldText(document.createElement('input'), false);
}

// For a document that the pointer must not reach.
export function blockPointer() {
  installInterceptor(BUTTON_EVENTS, ({ type, target }) => {
    if (type !== 'pointerdown') return null;
    return `${describeElement(isElement(target) ? target : document.documentElement)} in another frame`;
  });
}
