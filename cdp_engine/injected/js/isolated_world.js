// The entry module for the isolated world, which the page cannot reach. It exports the functions of api.py.
//
// Modules are evaluated in this order. The two that patch the world come first, and the scan's pointer listeners are
// registered before those of input/events.js, which can stop an event's propagation.

import './utils/sandbox.js';
import './dom/element_aliases.js';
import './settle/print.js';

export { scanDom, scanNodes } from './scan/dom_scan.js';
export { restoreSkippedContent } from './scan/reveal.js';
export { checkSkippedContent, pausePage, revealSkippedContent } from './scan/skipped_content.js';
export { findViewportElements, getViewportBoxes, getViewportSize } from './scan/viewport.js';

export { describeElement } from './dom/element_state.js';
export { getFieldValue } from './dom/fields.js';
export { getVisibleText } from './dom/text.js';

export { checkActionability } from './input/actionability.js';
export {
  findClickPoint, findFrameClickPoint, mapPointFromFrame, mapPointToVisualViewport,
} from './input/click_point.js';
export { getDragState, getInputProbePoints, hasReceivedInput, takeMoveFallThrough } from './input/events.js';
export { getControlValues, getFieldState, getFocusedFieldState } from './input/field_state.js';
export { focusField, markSecretValue, pasteText, setInputValue } from './input/fill.js';
export { blockPointer, blockText, interceptText, removeInterceptor } from './input/interceptor.js';
export { scrollContainer, scrollIntoView } from './input/scroll.js';
export { getControlledOptions, getSelectedLabels, selectOptions } from './input/select.js';

export { armTracking, disarmTracking, hasPendingWork, waitForSettled } from './settle/settle.js';
export { waitForAnimationFrame, waitForPaint, waitForTask } from './utils/timing.js';

export { queryLocator } from './locators/evaluator.js';
export { generateLocator, isUniqueMatch } from './locators/selector_generator.js';
export { findVisibleText } from './locators/text_search.js';

export { beginStitch, drawTile, encodeStitch, endStitch, extendBackground } from './screenshot/canvas.js';
export {
  findScrollContainers, findUnpaintedBoxes, getPageScrollOffset, getPageScrollOrigin, waitForFonts,
} from './screenshot/layout.js';
export {
  beginScrollCapture, endScrollCapture, queueSkippedElements, scrollToNextSkippedElement, scrollToTile,
} from './screenshot/scroll_capture.js';
