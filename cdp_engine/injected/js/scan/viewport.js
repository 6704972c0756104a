// The viewport, and the elements in it.

import { CONTROL_SELECTOR } from '../dom/constants.js';
import { isAutoElement, isSkippingContent } from '../dom/content_visibility.js';
import { getFocusedElement } from '../dom/element_state.js';
import { addWithAncestors, walkElements } from '../dom/traversal.js';
import { serializeWithNodes } from '../utils/serialization.js';
import { isReportedScrollable } from './metadata_store.js';

const ALERT_SELECTOR = 'dialog[open],[role=dialog],[role=alertdialog],[role=alert],[aria-invalid=true],:user-invalid';
const MAX_HEADING_COUNT = 30, MAX_SUBMIT_BUTTON_COUNT = 5, MAX_PRIORITY_ELEMENT_COUNT = 2000;

// `includePriority` adds the elements outside the viewport that a first snapshot needs. Both lists include ancestors.
export function findViewportElements(includePriority) {
  return serializeWithNodes({
    inViewport: [...findElementsInViewport()],
    priority: includePriority ? [...findPriorityElements()] : [],
  });
}

export function getViewportBoxes(...elements) {
  return serializeWithNodes(elements.map(element => {
    const { x = 0, y = 0, width = 0, height = 0 } = element.getBoundingClientRect?.() ?? {};
    return [x, y, width, height];
  }));
}

export function getViewportSize() {
  return [Math.max(innerWidth, visualViewport.width), Math.max(innerHeight, visualViewport.height)];
}

const intersects = (a, b) => a.bottom > b.top && a.top < b.bottom && a.right > b.left && a.left < b.right;

function findElementsInViewport() {
  const elements = new Set(), viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  if (!document.documentElement) return elements;
  walkElements(document.documentElement, viewport, (element, clip) => {
    const box = element.getBoundingClientRect(), isEmpty = !box.width && !box.height;
    if (isEmpty && element.firstElementChild && getComputedStyle(element).display === 'none') return undefined;
    if (intersects(box, clip)) {
      addWithAncestors(elements, element);
    } else if (clip !== viewport && intersects(box, viewport) && getComputedStyle(element).position === 'fixed') {
      addWithAncestors(elements, element);
      return viewport;
    }
    if (isAutoElement(element) && isSkippingContent(element)) return undefined;
    if (!isReportedScrollable(element) || element === document.body) return clip;
    return {
      left: Math.max(box.left, clip.left), top: Math.max(box.top, clip.top),
      right: Math.min(box.right, clip.right), bottom: Math.min(box.bottom, clip.bottom),
    };
  });
  return elements;
}

function findPriorityElements() {
  const elements = new Set(), focused = getFocusedElement();
  const headings = [...document.querySelectorAll('h1,h2,h3')].sort((a, b) => a.localName.localeCompare(b.localName));
  const roots = [
    ...document.querySelectorAll(ALERT_SELECTOR),
    ...headings.slice(0, MAX_HEADING_COUNT),
    ...[...document.querySelectorAll('[type=submit]')].slice(-MAX_SUBMIT_BUTTON_COUNT),
    ...focused?.matchesSelector(CONTROL_SELECTOR) ? [focused] : [],
  ];
  for (const root of roots) {
    if (!root.checkVisibility()) continue;
    addWithAncestors(elements, root);
    walkElements(root, true, element => elements.add(element).size < MAX_PRIORITY_ELEMENT_COUNT || undefined);
  }
  return elements;
}
