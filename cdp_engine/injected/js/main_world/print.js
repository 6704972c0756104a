// The print dialog blocks the page, and CDP can neither see nor close it. The page sees a dialog that was cancelled.

import { wrapFunction } from './wrap.js';

const { Event } = window;

let isPrinting = false;

export function installPrintHooks() {
  wrapFunction(window, 'print', suppressPrint);
  wrapFunction(Document.prototype, 'execCommand', (call, [command]) => {
    if (typeof command !== 'string' || command.toLowerCase() !== 'print') return call();
    suppressPrint();
    return true;
  });
}

function suppressPrint() {
  if (isPrinting) return;
  isPrinting = true;
  for (const type of ['beforeprint', 'afterprint']) window.dispatchEvent(new Event(type));
  isPrinting = false;
  // settle/print.js reports the event and cancels it. It does not listen in a blank popup or a sandboxed frame.
  for (const target of [window, window.parent, window.opener]) {
    try {
      if (!target.performance.dispatchEvent(new Event('cdp-engine:print', { cancelable: true }))) return;
    } catch { /* `target` is null or cross-origin. */ }
  }
}
