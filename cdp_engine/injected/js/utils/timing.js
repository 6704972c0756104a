// Waiting for the event loop and for rendering.

const FRAME_TIMEOUT_MS = 100;

// False in a frame that is sandboxed without scripts, where even the isolated world's listeners and timers do not run.
export function canRunCallbacks() {
  let hasRun = false;
  const probe = new EventTarget();
  probe.addEventListener('probe', () => { hasRun = true; });
  probe.dispatchEvent(new Event('probe'));
  return hasRun;
}

export function waitForTask() {
  return new Promise(resolve => {
    if (!canRunCallbacks()) resolve();
    const channel = new MessageChannel();
    channel.port1.onmessage = () => { channel.port1.close(); resolve(); };
    channel.port2.postMessage(0);
  });
}

export function waitForAnimationFrame() {
  return new Promise(resolve => {
    if (!canRunCallbacks()) resolve();
    requestAnimationFrame(resolve);
    setTimeout(resolve, FRAME_TIMEOUT_MS); // An off-screen document gets no animation frames.
  });
}

// Scroll events are dispatched with the next frame, and intersection observers run after it has been painted.
export async function waitForPaint() {
  await waitForAnimationFrame();
  await waitForAnimationFrame();
}

// Settles with `promise`, or resolves at `deadline`, which is a `performance.now()` time.
export function raceDeadline(promise, deadline) {
  let timer;
  const timeout = new Promise(resolve => { timer = setTimeout(resolve, deadline - performance.now()); });
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}
