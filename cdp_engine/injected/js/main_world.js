// The entry module for the page's own world. It runs before the page's scripts, and adds no global.

import { installAsyncHooks } from './main_world/async_hooks.js';
import { installClickListenerHooks } from './main_world/click_listeners.js';
import { installDomHooks } from './main_world/dom_hooks.js';
import { installPrintHooks } from './main_world/print.js';
import { installWorkTracker } from './main_world/work_tracker.js';

installPrintHooks();
// In a document that is sandboxed without scripts, each callback would log a console error instead of running.
if (!matchMedia('(scripting: none)').matches) {
  installWorkTracker();
  installAsyncHooks();
  installDomHooks();
}
installClickListenerHooks();
