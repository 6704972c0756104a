// The DOM changes since the last scan.

import { trackShadowMutation } from '../dom/animations.js';
import { getFocusedElement, isAriaHidden } from '../dom/element_state.js';
import { hasShadowRoots, onShadowRootAttached } from '../dom/shadow_roots.js';
import { findClosest, getParent, isElement, isInDocument } from '../dom/traversal.js';
import { canRunCallbacks } from '../utils/timing.js';
import { trackLabelChange } from './labels.js';
import { hasScanned, invalidateStyleRules } from './style_rules.js';

export const MAX_TRACKED_ELEMENT_COUNT = 3000;
export const MAX_ROOT_COUNT = 200;
const OBSERVER_OPTIONS = {
  subtree: true, childList: true, attributes: true, attributeOldValue: true, characterData: true,
};
// These affect the element's descendants too, for which Chromium does not always send an update.
const INHERITED_ATTRIBUTES = new Set([
  'aria-disabled', 'aria-hidden', 'aria-owns', 'aria-readonly', 'contenteditable', 'disabled', 'hidden', 'inert',
  'open', 'popover', 'role', 'slot',
]);

// Attribute name -> the elements on which the page has ever changed it.
const toggledElements = { __proto__: null, disabled: new WeakSet(), 'aria-checked': new WeakSet() };
const observer = new MutationObserver(recordMutations);
// No observer runs in a document that is sandboxed without scripts, but a same-origin parent can still change it.
const isUnobservable = !canRunCallbacks();
let changes = createChanges(), hasCanvas = false, previousMarkup;

function createChanges() {
  return {
    restyled: new Set(), // Any attribute changed, so other style rules may match.
    modified: new Set(), // The children, the text, or an attribute other than `class` and `style` changed.
    invalidated: new Set(), // The accessibility nodes of the whole subtree may be stale.
    added: new Set(),
    removed: new Set(),
    hasOverflowed: false, // There were too many changes to track, so the sets are incomplete.
  };
}

// A live view until `clearChanges`. Callers must not modify it.
export const getChanges = () => changes;

export function clearChanges() {
  changes = createChanges();
}

export function markRestyled(element) {
  changes.restyled.add(element);
}

export function markModified(element) {
  changes.modified.add(element);
}

export function markControlChanged(control) {
  changes.modified.add(control);
  if (control.localName === 'select') changes.invalidated.add(control);
}

export function invalidateSubtree(element) {
  changes.invalidated.add(element);
  changes.modified.add(getParent(element) ?? element);
}

export function markCanvasSeen() {
  hasCanvas = true;
}

export const wasDisabledToggled = element => toggledElements.disabled.has(element);

// A page that cancels the click on a checkbox renders it from its own state, which it keeps in `aria-checked`.
export const hasControlledCheckedState = input => (
  toggledElements['aria-checked'].has(input) && /^(true|false)$/.test(input.getAttribute('aria-checked')));

export function observeMutations(root) {
  observer.observe(root, OBSERVER_OPTIONS);
}

export function flushMutations() {
  recordMutations(observer.takeRecords());
}

export function discardPendingMutations() {
  observer.takeRecords();
}

export function detectUnobservedMutations() {
  if (!isUnobservable) return;
  const markup = document.documentElement?.outerHTML;
  changes.hasOverflowed ||= markup !== (previousMarkup ?? markup);
  previousMarkup = markup;
}

const parseDisplay = styleAttribute => /(?:^|;)\s*display\s*:\s*([\w-]+(?: [\w-]+)?)/.exec(styleAttribute ?? '')?.[1];

const getOwnerElement = node => (isElement(node) ? node : node.host ?? getParent(node));

function recordMutations(records) {
  const { restyled, modified, added, removed } = changes;
  for (const { type, target, attributeName, oldValue, addedNodes, removedNodes = [] } of records) {
    if (changes.hasOverflowed) return;
    if (hasShadowRoots()) trackShadowMutation(target);
    if (type === 'attributes') {
      restyled.add(target);
      toggledElements[attributeName]?.add(target);
      trackLabelChange(target, attributeName);
      if (attributeName !== 'class' && attributeName !== 'style') modified.add(target);
      const hasDisplayChange = attributeName === 'style' && (parseDisplay(oldValue) ?? '') !== target.style?.display;
      if (hasDisplayChange || INHERITED_ATTRIBUTES.has(attributeName)) invalidateSubtree(target);
    } else {
      const element = getOwnerElement(target) ?? document.documentElement;
      if (element?.localName === 'style') invalidateStyleRules();
      else if (element) modified.add(element);
      for (const node of addedNodes) if (isElement(node)) added.add(node);
      for (const node of removedNodes) if (isElement(node) && removed.size < MAX_ROOT_COUNT) removed.add(node);
    }
    // Canvas fallback content has no layout objects, through which Chromium would notice a change.
    const canvas = hasCanvas && findClosest(getOwnerElement(target), node => node.localName === 'canvas');
    if (canvas) invalidateSubtree(canvas);
    changes.hasOverflowed = restyled.size + modified.size + added.size > MAX_TRACKED_ELEMENT_COUNT;
  }
}

// Chromium exposes `aria-hidden` content once it has contained the focus.
addEventListener('focusin', () => {
  for (let node = getFocusedElement(); node; node = getParent(node)) if (isAriaHidden(node)) invalidateSubtree(node);
}, true);

onShadowRootAttached(root => {
  if (!hasScanned() || !isInDocument(root)) return;
  recordMutations([{ type: 'childList', target: root, addedNodes: [root.host] }]);
});
