// Reports the DOM and style changes that no observer sees to the isolated world.

import { emitEvent } from './event_bus.js';
import { runAfterTask } from './work_tracker.js';
import { wrapFunction } from './wrap.js';

const { CustomEvent, FocusEvent } = window;

export function installDomHooks() {
  // This is also the only way into a closed shadow root. `relatedTarget` carries a node between the worlds.
  wrapFunction(Element.prototype, 'attachShadow', call => {
    const root = call();
    emitEvent(new FocusEvent('cdp-engine:shadow', { relatedTarget: root }));
    return root;
  });

  // An edit to a style rule begins by getting its `style`. It is reported once for each task.
  const descriptor = Object.getOwnPropertyDescriptor(CSSStyleRule.prototype, 'style');
  let isReported = false;
  wrapFunction(descriptor, 'get', call => {
    if (!isReported) {
      isReported = emitEvent(new CustomEvent('cdp-engine:rule'));
      runAfterTask(() => { isReported = false; });
    }
    return call();
  });
  Object.defineProperty(CSSStyleRule.prototype, 'style', descriptor);
}
