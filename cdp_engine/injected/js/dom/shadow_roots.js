// The shadow roots that the page attaches, which main_world/dom_hooks.js reports. In the isolated world, a closed one
// then appears open.

const closedRoots = new WeakMap();
const attachListeners = [];
let hasSeenShadowRoot = false, nativeShadowRootGetter;

export const hasShadowRoots = () => hasSeenShadowRoot;

// For a declarative shadow root, or one that predates this script.
export function markShadowRootSeen() {
  hasSeenShadowRoot = true;
}

export function onShadowRootAttached(listener) {
  attachListeners.push(listener);
}

function exposeClosedRoot(root) {
  closedRoots.set(root.host, root);
  nativeShadowRootGetter ??= Object.getOwnPropertyDescriptor(Element.prototype, 'shadowRoot').get;
  Object.defineProperty(Element.prototype, 'shadowRoot', {
    get() { return nativeShadowRootGetter.call(this) ?? closedRoots.get(this) ?? null; },
  });
}

performance.addEventListener('cdp-engine:shadow', ({ relatedTarget: root }) => {
  if (!(root instanceof ShadowRoot)) return;
  hasSeenShadowRoot = true;
  if (root.mode === 'closed') exposeClosedRoot(root);
  for (const listener of attachListeners) listener(root);
});
