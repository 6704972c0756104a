// Distinguishes the work that an action caused from background work, for settle/settle.js.
//
// While armed, whatever the page schedules belongs to the action, unless it descends from a callback or request that
// is older than the action. That work is either awaited or, past the limits below, unawaited: settling reports it
// without waiting for it. A token is any value that identifies one piece of work.
//
// A cause belongs to the action if its `epoch` is the current one. `since` is when its chain of callbacks began,
// `depth` and `totalDelay` are the chain's length in callbacks and in requested ms, and `messagesSince` is when its run
// of messages began. What descends from an `isLoop` cause is unawaited, except for requests that do not repeat. What
// descends from an `isDetached` cause is always unawaited.

import { addNativeListener, emitEvent, onBusEvent } from './event_bus.js';

export const MAX_TIMER_MS = 550;
export const MAX_TIMER_CHAIN_MS = 1050;
export const MAX_FRAME_CHAIN_MS = 500;
const MAX_MESSAGE_CHAIN_MS = 3000, MAX_ANIMATION_INTERVAL_MS = 50, FRAME_TIMEOUT_MS = 100;
const MAX_REPORTED_TIMER_MS = 30_000; // Longer timers are timeouts and heartbeats, not the action's result.
const MIN_POLL_REQUEST_COUNT = 3;
const MIN_LOOP_DEPTH = 5; // A chain of fewer callbacks is slow, not endless, however long it has taken.
const BACKGROUND = { epoch: -1 };

const { CustomEvent, UIEvent, MessagePort, Map, WeakMap } = window;
const now = performance.now.bind(performance), setNativeTimeout = window.setTimeout.bind(window);
const getCurrentEvent = Reflect.getOwnPropertyDescriptor(window, 'event').get.bind(window);
const taskChannel = new MessageChannel(), postTaskMessage = taskChannel.port2.postMessage.bind(taskChannel.port2);

const causeByTarget = new WeakMap(), causeByEvent = new WeakMap();
let epoch = 0, isArmed = true, armedAt = now();
let runningCause = null, lastPortMessageCause = BACKGROUND, lastBackgroundMessageAt = -Infinity;
let pendingWork = new Map(), unawaitedWork = new Map(); // Token -> label.
let requestCounts = new Map(), afterTaskCallbacks = [];

export function installWorkTracker() {
  taskChannel.port1.onmessage = () => {
    const callbacks = afterTaskCallbacks;
    afterTaskCallbacks = [];
    for (let index = 0; index < callbacks.length; index++) callbacks[index]();
  };
  addNativeListener(window, 'message', trackWindowMessage, true);
  const emitLabels = work => work.forEach(detail => emitEvent(new CustomEvent('cdp-engine:label', { detail })));
  onBusEvent('arm', () => startEpoch(true));
  onBusEvent('disarm', () => startEpoch(false));
  onBusEvent('query-pending', () => emitLabels(pendingWork));
  onBusEvent('query-unawaited', () => emitLabels(unawaitedWork));
}

export function runAfterTask(callback) {
  if (afterTaskCallbacks.push(callback) === 1) postTaskMessage(0);
}

export const belongsToAction = cause => isArmed && cause.epoch === epoch;

// A response starts a new chain.
export const getResponseCause = cause => (!belongsToAction(cause) ? BACKGROUND : cause.isDetached ? cause : { epoch });

export function getCurrentCause() {
  if (!isArmed) return BACKGROUND;
  const event = getCurrentEvent();
  if (!event?.isTrusted || event.target === taskChannel.port1) return runningCause ?? { epoch };
  if (event instanceof UIEvent) return { epoch };
  const targetCause = causeByTarget.get(event.target);
  if (targetCause) return event.type === 'message' ? targetCause : getResponseCause(targetCause);
  if (event.target instanceof MessagePort) return lastPortMessageCause;
  if (event.type === 'message' && event.target === window) {
    return causeByEvent.get(event) ?? { epoch, since: armedAt, depth: MIN_LOOP_DEPTH };
  }
  return ['message', 'timeupdate', 'animationiteration'].includes(event.type) ? BACKGROUND : runningCause ?? { epoch };
}

// Lasts for the rest of the task, so that promise continuations inherit it.
export function enterCause(cause) {
  if (!isArmed) return;
  if (!runningCause) runAfterTask(() => { runningCause = null; });
  runningCause = cause;
}

// Attributes the events of `target` to `cause`.
export function setTargetCause(target, cause) {
  causeByTarget.set(target, cause);
}

export const isTracked = token => pendingWork.has(token) || unawaitedWork.has(token);

// Like the other `track` functions, returns the cause of the work.
export function trackWork(token, label, cause) {
  if (belongsToAction(cause)) (cause.isLoop || cause.isDetached ? unawaitedWork : pendingWork).set(token, label);
  return cause;
}

export function finishWork(token) {
  unawaitedWork.delete(token);
  if (pendingWork.delete(token) && !pendingWork.size) emitEvent(new CustomEvent('cdp-engine:idle'));
}

// Continues the current chain. The callback is awaited if the chain is at most `maxChainMs` long after `delay`.
export function trackCallback(token, label, delay, maxChainMs) {
  const parent = getCurrentCause();
  if (!belongsToAction(parent) || delay >= MAX_REPORTED_TIMER_MS) return BACKGROUND;
  const since = parent.since ?? now(), depth = (parent.depth ?? 0) + 1, totalDelay = (parent.totalDelay ?? 0) + delay;
  const isTooLong = totalDelay > MAX_TIMER_CHAIN_MS || (depth >= MIN_LOOP_DEPTH && now() + delay - since > maxChainMs);
  const isLoop = parent.isLoop || isTooLong, isDetached = parent.isDetached || delay > MAX_TIMER_MS;
  return trackWork(token, label, { epoch, since, depth, totalDelay, isLoop, isDetached });
}

// After a tick, an interval stays awaited only while it drives an animation. Returns the cause of its next tick.
export function trackIntervalTick(token, cause, delay) {
  if (!belongsToAction(cause)) {
    finishWork(token);
  } else if (delay > MAX_ANIMATION_INTERVAL_MS || now() - cause.since > MAX_FRAME_CHAIN_MS) {
    stopAwaiting(token);
    return { ...cause, isDetached: true };
  }
  return cause;
}

export function trackRequest(token, url, isKeepalive) {
  const cause = getCurrentCause();
  if (!belongsToAction(cause)) return BACKGROUND;
  let isDetached = cause.isDetached || isKeepalive;
  if (cause.since !== undefined) {
    const path = url.split('?')[0], count = (requestCounts.get(path) ?? 0) + 1;
    requestCounts.set(path, count);
    isDetached ||= count >= MIN_POLL_REQUEST_COUNT && now() - cause.since > MAX_ANIMATION_INTERVAL_MS;
  }
  return trackWork(token, `request ${url.slice(0, 200)}`, { epoch, isDetached });
}

export function trackPortMessage() {
  lastPortMessageCause = trackMessage(getCurrentCause());
}

// Uses two timers, so that the work can still run after a long task has used up `timeoutMs`.
export function setAwaitTimeout(token, timeoutMs) {
  if (!pendingWork.has(token)) return;
  setNativeTimeout(() => {
    if (pendingWork.has(token)) setNativeTimeout(() => stopAwaiting(token), FRAME_TIMEOUT_MS);
  }, timeoutMs - FRAME_TIMEOUT_MS);
}

function stopAwaiting(token) {
  const label = pendingWork.get(token);
  if (label === undefined) return;
  finishWork(token);
  unawaitedWork.set(token, label);
}

// A message has no delay, so a run of them is one computation, and does not lengthen the chain.
function trackMessage(parent) {
  if (!belongsToAction(parent)) return BACKGROUND;
  const token = {}, messagesSince = parent.messagesSince ?? now();
  const isLoop = parent.isLoop || now() - messagesSince > MAX_MESSAGE_CHAIN_MS;
  runAfterTask(() => runAfterTask(() => finishWork(token)));
  return trackWork(token, 'a message', { ...parent, messagesSince, isLoop });
}

// A wrapper around `window.postMessage` would change the event's `source`, so its messages are tracked on arrival.
function trackWindowMessage(event) {
  if (event.source !== window) return;
  if (!isArmed) {
    lastBackgroundMessageAt = now();
  } else if (armedAt - lastBackgroundMessageAt > MAX_FRAME_CHAIN_MS) {
    causeByEvent.set(event, trackMessage({ epoch, since: armedAt, messagesSince: armedAt }));
  }
}

function startEpoch(shouldArm) {
  epoch++;
  isArmed = shouldArm;
  armedAt = now();
  runningCause = null;
  pendingWork = new Map();
  unawaitedWork = new Map();
  requestCounts = new Map();
}
