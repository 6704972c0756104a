// No observer sees that a click listener was added or removed, so this reports it to scan/click_listeners.js.

import { addNativeListener } from './event_bus.js';

const { apply, defineProperty, getOwnPropertyDescriptor } = Reflect;
const { FocusEvent, Proxy } = window;
const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;

const isClickType = type => type === 'click' || type === 'dblclick' || type === 'mousedown' || type === 'pointerdown';

export function installClickListenerHooks() {
  EventTarget.prototype.addEventListener = observeCalls(addEventListener, (target, type, options) => {
    if (!isClickType(type)) return;
    reportChange(target, !!options?.once);
    if (options?.signal) addNativeListener(options.signal, 'abort', () => reportChange(target), { once: true });
  });
  EventTarget.prototype.removeEventListener = observeCalls(removeEventListener, (target, type) => {
    if (isClickType(type)) reportChange(target);
  });
  for (const prototype of [HTMLElement.prototype, SVGElement.prototype]) {
    for (const name of ['onclick', 'ondblclick', 'onmousedown', 'onpointerdown']) {
      const descriptor = getOwnPropertyDescriptor(prototype, name);
      if (!descriptor?.set) continue;
      const set = observeCalls(descriptor.set, target => reportChange(target));
      defineProperty(prototype, name, { ...descriptor, set });
    }
  }
}

// Unlike `wrapFunction`, allocates no closure for each call: pages add thousands of listeners.
function observeCalls(original, afterCall) {
  return new Proxy(original, {
    apply(_, target, args) {
      const result = apply(original, target, args);
      afterCall(target, args[0], args[2]);
      return result;
    },
  });
}

// `target` may belong to another frame than this realm's, so the event goes to its own window.
function reportChange(target, isOnce = false) {
  try {
    if (target?.nodeType !== 1 || !(isOnce || target.isConnected)) return;
    const event = new FocusEvent('cdp-engine:listener', { relatedTarget: target, detail: +isOnce });
    apply(dispatchEvent, target.ownerDocument.defaultView?.performance ?? performance, [event]);
  } catch { /* The page has replaced one of these properties. Its own call must still succeed. */ }
}
