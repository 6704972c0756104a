// In a document that is sandboxed without scripts, Chromium runs no callback and logs a console error for each attempt.
// These overrides keep the other modules from registering any, so this one must be evaluated first. They exist only
// in the isolated world.

if (matchMedia('(scripting: none)').matches) {
  const ignoreCall = () => {};
  EventTarget.prototype.addEventListener = ignoreCall;
  MutationObserver.prototype.observe = ignoreCall;
  MessagePort.prototype.postMessage = ignoreCall;
  globalThis.setTimeout = ignoreCall;
  globalThis.requestAnimationFrame = ignoreCall;
}
