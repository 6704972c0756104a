// Waits for the work that an action caused in this document. main_world/work_tracker.js tracks the requests and
// callbacks, and this adds animations and scrolling.

import {
  getNewAnimations, ignoreAnimation, isAnimationEndingWithin, isBriefAnimation, startAnimationTracking,
  stopAnimationTracking,
} from '../dom/animations.js';
import { resetDragState, resetReceivedInput } from '../input/events.js';
import { removeInterceptor } from '../input/interceptor.js';
import { canRunCallbacks, raceDeadline, waitForAnimationFrame, waitForPaint, waitForTask } from '../utils/timing.js';

const SCROLL_TIMEOUT_MS = 1000, MAX_WAITED_LABEL_COUNT = 10, MAX_DECORATION_WIDTH = 300;

let downloadEvent = null, hasScrolled = false;
let generation = 0; // Incrementing it ends a running `waitForSettled`.

const notifyMainWorld = type => performance.dispatchEvent(new Event(`cdp-engine:${type}`));

// Attributes the work that starts from now on to a new action.
export function armTracking() {
  generation++;
  downloadEvent = null;
  hasScrolled = false;
  startAnimationTracking();
  resetDragState();
  resetReceivedInput();
  removeInterceptor();
  notifyMainWorld('arm');
}

export function disarmTracking() {
  generation++;
  stopAnimationTracking();
  notifyMainWorld('disarm');
  removeInterceptor();
}

export const hasPendingWork = () => queryWorkLabels('query-pending').length > 0;

// Resolves when no work is pending, or after `timeoutMs`. See `SettleReport` in results.py.
export async function waitForSettled(timeoutMs) {
  if (!canRunCallbacks()) return { pending: [], unawaited: [], waited: [], expectsDownload: false };
  const ownGeneration = ++generation, waited = new Set();
  const deadline = performance.now() + timeoutMs, scrollDeadline = performance.now() + SCROLL_TIMEOUT_MS;
  let pending = [], newAnimations = [];
  while (ownGeneration === generation) {
    await waitForTask();
    newAnimations = getNewAnimations();
    const animations = newAnimations.filter(animation => isBriefAnimation(animation) && animatesContent(animation));
    const isScrolling = hasScrolled && performance.now() < scrollDeadline;
    pending = [...queryWorkLabels('query-pending'), ...getRenderingLabels(animations.length > 0, isScrolling)];
    if (!pending.length || performance.now() >= deadline) break;
    for (const label of pending) if (waited.size < MAX_WAITED_LABEL_COUNT) waited.add(label);
    if (isScrolling) {
      hasScrolled = false;
      await waitForPaint();
    } else if (animations.length) {
      await raceDeadline(Promise.allSettled(animations.map(animation => animation.finished)), deadline);
      for (const animation of animations) if (animation.playState !== 'running') ignoreAnimation(animation);
      await waitForAnimationFrame(); // Their end events are dispatched with it.
    } else {
      const idle = new Promise(resolve => performance.addEventListener('cdp-engine:idle', resolve, { once: true }));
      await raceDeadline(idle, deadline);
    }
  }
  const expectsDownload = downloadEvent?.defaultPrevented === false;
  return { pending, unawaited: getUnawaitedWork(newAnimations), waited: [...waited], expectsDownload };
}

// Decoration without text, such as a ripple or a focus ring, changes nothing that a snapshot shows.
function animatesContent({ effect: { pseudoElement, target } }) {
  if (pseudoElement || !target) return false;
  return !!target.textContent.trim() || !!target.querySelector('slot') || target.offsetWidth > MAX_DECORATION_WIDTH;
}

function getRenderingLabels(isAnimating, isScrolling) {
  return [...isAnimating ? ['an animation'] : [], ...isScrolling ? ['scrolling'] : []];
}

// The main world replies synchronously, with one event for each label.
function queryWorkLabels(query) {
  const labels = new Set(), addLabel = event => labels.add(event.detail);
  performance.addEventListener('cdp-engine:label', addLabel);
  notifyMainWorld(query);
  performance.removeEventListener('cdp-engine:label', addLabel);
  return [...labels];
}

// The caused work that `waitForSettled` does not wait for. Timers share one label, since a page often has many.
function getUnawaitedWork(animations) {
  const labels = queryWorkLabels('query-unawaited'), isTimer = label => /^a [\d.]+ ms /.test(label);
  const timers = labels.filter(isTimer).sort((a, b) => parseFloat(a.slice(2)) - parseFloat(b.slice(2)));
  const isAnimating = animations
    .some(animation => isAnimationEndingWithin(animation, Number.MAX_VALUE) && animatesContent(animation));
  return [
    ...labels.filter(label => !isTimer(label)),
    ...timers.slice(0, 1).map(label => (timers.length > 1 ? `${label} and other timers` : label)),
    ...getRenderingLabels(isAnimating, hasScrolled),
  ];
}

globalThis.navigation?.addEventListener('navigate', event => {
  if (event.downloadRequest !== null) downloadEvent = event;
});

// A field that scrolls its own text brings nothing into view.
addEventListener('scroll', ({ target }) => {
  hasScrolled ||= !/^(input|textarea)$/.test(target.localName);
}, { capture: true, passive: true });
