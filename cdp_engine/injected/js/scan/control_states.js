// A script can change a form control's value, selection or validity with no mutation and no accessibility update.

import { isInDocument } from '../dom/traversal.js';
import { markControlChanged } from './mutations.js';

const controlStates = new Map(); // Form control -> its state at the last scan.

export function trackControlState(element, tag) {
  if (controlStates.has(element)) return;
  const isControl = tag === 'input' || tag === 'select' || tag === 'textarea' || tag === 'button'
    || (tag.includes('-') && element.matchesSelector(':enabled,:disabled')); // Through ElementInternals.
  if (isControl) controlStates.set(element, getControlState(element));
}

export function pollControlStates() {
  for (const [control, previousState] of controlStates) {
    if (!isInDocument(control)) {
      controlStates.delete(control);
      continue;
    }
    const state = getControlState(control);
    if (state === previousState) continue;
    controlStates.set(control, state);
    markControlChanged(control);
  }
}

function getControlState(control) {
  // A disabled control never matches `:invalid`, and a custom element may not expose `validity`.
  const { valid, customError, valueMissing } = control.validity ?? {};
  const validity = [
    valid, customError, valueMissing, control.matchesSelector(':invalid'), control.matchesSelector(':user-invalid'),
  ];
  if (control.localName === 'select') return `${validity} ${[...control.selectedOptions].map(option => option.index)}`;
  return `${validity} ${control.checked} ${control.indeterminate} ${control.value}`;
}
