// Detects changes to the style sheets between DOM scans, by the number of their rules.

const NEVER_SCANNED = -2, INVALIDATED = -1;

let scannedRuleCount = NEVER_SCANNED;

export const hasScanned = () => scannedRuleCount !== NEVER_SCANNED;

export function invalidateStyleRules() {
  if (hasScanned()) scannedRuleCount = INVALIDATED;
}

export function countStyleRules() {
  let count = 0;
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) {
    try {
      count += sheet.disabled ? 0 : 1 + sheet.cssRules.length;
    } catch {
      count++; // A cross-origin sheet.
    }
  }
  return count;
}

export const haveStyleRulesChanged = ruleCount => ruleCount !== scannedRuleCount;

export function markStyleRulesScanned(ruleCount) {
  scannedRuleCount = ruleCount;
}

performance.addEventListener('cdp-engine:rule', invalidateStyleRules); // From main_world/dom_hooks.js.
