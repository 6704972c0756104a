// Forwards a print request that main_world/print.js suppressed to the binding that page/notices.py names.

performance.addEventListener('cdp-engine:print', event => {
  event.preventDefault();
  globalThis.reportPrint?.('');
});
