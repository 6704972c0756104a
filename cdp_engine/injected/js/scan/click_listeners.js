// The elements whose click listeners have changed, as reported by main_world/click_listeners.js.

import { isElement, isInDocument } from '../dom/traversal.js';
import { MAX_ROOT_COUNT, MAX_TRACKED_ELEMENT_COUNT } from './mutations.js';
import { hasScanned } from './style_rules.js';

const changedTargets = new Set(), onceListenerTargets = new WeakSet();

// The elements whose click listeners changed since the last call, or null if there are too many to query singly.
export function takeListenerTargets() {
  const isTooMany = changedTargets.size > MAX_ROOT_COUNT;
  const targets = isTooMany ? null : [...changedTargets].filter(isInDocument);
  changedTargets.clear();
  return targets;
}

// `detail` is 1 for a listener that removes itself after its first event.
performance.addEventListener('cdp-engine:listener', ({ relatedTarget: target, detail }) => {
  if (!isElement(target)) return;
  if (detail) onceListenerTargets.add(target);
  const hasCapacity = changedTargets.size <= MAX_TRACKED_ELEMENT_COUNT;
  if (isInDocument(target) && hasScanned() && hasCapacity) changedTargets.add(target);
});

for (const type of ['click', 'dblclick', 'mousedown', 'pointerdown']) {
  addEventListener(type, event => {
    for (const target of event.composedPath()) if (onceListenerTargets.has(target)) changedTargets.add(target);
  }, { capture: true, passive: true });
}
