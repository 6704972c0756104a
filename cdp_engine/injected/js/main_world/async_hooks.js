// Wraps the APIs that start asynchronous work, and reports that work to work_tracker.js.

import { addNativeListener } from './event_bus.js';
import {
  MAX_FRAME_CHAIN_MS, MAX_TIMER_CHAIN_MS, MAX_TIMER_MS, belongsToAction, enterCause, finishWork, getCurrentCause,
  getResponseCause, isTracked, setAwaitTimeout, setTargetCause, trackCallback, trackIntervalTick, trackPortMessage,
  trackRequest, trackWork,
} from './work_tracker.js';
import { wrapFunction } from './wrap.js';

const MESSAGE_REPLY_TIMEOUT_MS = 300;

const { apply } = Reflect;
const { MessagePort, WeakMap } = window;
const { then } = Promise.prototype;
const setNativeTimeout = window.setTimeout.bind(window), requestNativeFrame = window.requestAnimationFrame.bind(window);

export function installAsyncHooks() {
  wrapSchedulers();
  wrapFetch();
  wrapXhrAndFileReader();
  wrapMessaging();
  wrapRendering();
}

// The page gets a derived promise, so that a rejection that it does not handle is still reported.
function followPromise(promise, token, getCause) {
  const resume = () => { enterCause(getCause()); finishWork(token); };
  return apply(then, promise, [value => { resume(); return value; }, error => { resume(); throw error; }]);
}

function trackFrame(token) {
  const cause = trackCallback(token, 'an animation frame', 0, MAX_FRAME_CHAIN_MS);
  setAwaitTimeout(token, MAX_FRAME_CHAIN_MS); // An off-screen document gets no animation frames.
  return cause;
}

// The ids that the function `scheduleName` returns are unique within `idNamespace`.
function wrapScheduler(scheduleName, cancelName, idNamespace, track) {
  wrapFunction(window, scheduleName, (call, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return call();
    let token, nextCause;
    args[0] = function (...callbackArguments) {
      const cause = nextCause;
      enterCause(cause);
      try {
        return apply(callback, this, callbackArguments);
      } finally {
        if (scheduleName === 'setInterval') nextCause = trackIntervalTick(token, cause, args[1]);
        else finishWork(token);
      }
    };
    const id = call();
    token = idNamespace + id;
    nextCause = track(token, Math.max(+args[1] || 0, 0));
    return id;
  });
  wrapFunction(window, cancelName, (call, args) => { finishWork(idNamespace + args[0]); return call(); });
}

function wrapSchedulers() {
  const createTimerTracker = kind => (token, delay) => (
    trackCallback(token, `a ${delay} ms ${kind}`, delay, MAX_TIMER_CHAIN_MS));
  wrapScheduler('setTimeout', 'clearTimeout', 'timer', createTimerTracker('timer'));
  wrapScheduler('setInterval', 'clearInterval', 'timer', createTimerTracker('interval'));
  wrapScheduler('requestAnimationFrame', 'cancelAnimationFrame', 'frame', trackFrame);
  wrapScheduler('requestIdleCallback', 'cancelIdleCallback', 'idle', trackFrame);
  wrapFunction(window.Scheduler?.prototype, 'yield', trackContinuation);
  wrapFunction(window.Scheduler?.prototype, 'postTask', (call, args) => {
    const [callback, options] = args, token = {}, delay = Math.max(+options?.delay || 0, 0);
    if (typeof callback !== 'function') return call();
    const cause = trackCallback(token, 'a scheduled task', delay, MAX_TIMER_CHAIN_MS);
    args[0] = () => { enterCause(cause); return callback(); };
    return followPromise(call(), token, () => cause);
  });
}

function trackContinuation(call) {
  const promise = call(), token = {}, cause = trackCallback(token, 'a stream', 0, MAX_TIMER_CHAIN_MS);
  setAwaitTimeout(token, MAX_TIMER_MS);
  return followPromise(promise, token, () => cause);
}

function wrapFetch() {
  wrapFunction(window, 'fetch', (call, [resource, options]) => {
    const promise = call(), token = {};
    const url = typeof resource === 'string' ? resource : resource?.url ?? resource?.href ?? '';
    const cause = trackRequest(token, `${url}`, !!options?.keepalive);
    return followPromise(promise, token, () => getResponseCause(cause));
  });
  for (const owner of [Response.prototype, Blob.prototype]) {
    for (const name of ['text', 'json', 'blob', 'bytes', 'arrayBuffer', 'formData']) {
      wrapFunction(owner, name, (call, _, body) => {
        const promise = call(), token = {}, cause = getCurrentCause();
        trackWork(token, `the body of ${body.url?.slice(0, 200) ?? 'a file'}`, cause);
        return followPromise(promise, token, () => cause);
      });
    }
  }
  wrapFunction(ReadableStreamDefaultReader.prototype, 'read', trackContinuation);
}

function finishOnLoadEnd(target) {
  addNativeListener(target, 'loadend', () => {
    if (target.readyState !== 1) finishWork(target); // Otherwise a handler has restarted it.
  }, { once: true });
}

function wrapXhrAndFileReader() {
  const urlByRequest = new WeakMap(); // Null for a synchronous request.
  wrapFunction(XMLHttpRequest.prototype, 'open', (call, args, xhr) => {
    const result = call();
    finishWork(xhr);
    urlByRequest.set(xhr, args.length > 2 && !args[2] ? null : `${args[1]}`);
    return result;
  });
  wrapFunction(XMLHttpRequest.prototype, 'send', (call, _, xhr) => {
    const result = call(), url = urlByRequest.get(xhr);
    if (typeof url === 'string') {
      setTargetCause(xhr, trackRequest(xhr, url, false));
      finishOnLoadEnd(xhr);
    }
    return result;
  });
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) {
    wrapFunction(FileReader.prototype, name, (call, _, reader) => {
      const result = call();
      setTargetCause(reader, trackCallback(reader, 'a file being read', 0, MAX_TIMER_CHAIN_MS));
      finishOnLoadEnd(reader);
      return result;
    });
  }
}

function wrapMessaging() {
  // React and others split their work into tasks with messages to themselves.
  wrapFunction(MessagePort.prototype, 'postMessage', call => {
    const result = call();
    trackPortMessage();
    return result;
  });
  for (const [owner, name] of [[WebSocket.prototype, 'send'], [Worker.prototype, 'postMessage']]) {
    wrapFunction(owner, name, (call, _, peer) => {
      const result = call(), token = {}, cause = trackCallback(token, 'an answer to a message', 0, MAX_FRAME_CHAIN_MS);
      if (belongsToAction(cause)) {
        setTargetCause(peer, cause);
        addNativeListener(peer, 'message', () => finishWork(token), { once: true });
        setAwaitTimeout(token, MESSAGE_REPLY_TIMEOUT_MS);
      }
      return result;
    });
  }
}

function wrapRendering() {
  // These observers deliver their first entries with the next frame.
  const observerToken = {};
  for (const owner of [IntersectionObserver.prototype, ResizeObserver.prototype]) {
    wrapFunction(owner, 'observe', call => {
      if (!isTracked(observerToken) && belongsToAction(trackFrame(observerToken))) {
        requestNativeFrame(() => setNativeTimeout(() => finishWork(observerToken), 0));
      }
      return call();
    });
  }
  wrapFunction(Document.prototype, 'startViewTransition', call => {
    const transition = call(), token = {}, finish = () => finishWork(token);
    trackCallback(token, 'a view transition', 0, MAX_TIMER_CHAIN_MS);
    apply(then, transition.finished, [finish, finish]);
    return transition;
  });
}
