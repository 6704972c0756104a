// Events on `performance` are the channel between the two worlds, so that neither needs a global.

const { apply } = Reflect;
const { addEventListener } = EventTarget.prototype;
const bus = performance;

export const emitEvent = bus.dispatchEvent.bind(bus);

// The page's replacement of `addEventListener` does not see this call.
export function addNativeListener(target, type, listener, options) {
  apply(addEventListener, target, [type, listener, options]);
}

export function onBusEvent(type, listener) {
  addNativeListener(bus, `cdp-engine:${type}`, listener);
}
