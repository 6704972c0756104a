// Runs in Playwright's own isolated world, where its snapshot leaves a record on each element that it gives a ref.
(() => {
  const OPERABLE = `a[href], area[href], button, input, select, textarea, summary, audio[controls], video[controls],
    [contenteditable]:not([contenteditable=false]), [tabindex]:not([tabindex^="-"]), [draggable=true], [onclick]`;
  const records = [];
  const elements = [];
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      if (element.shadowRoot) roots.push(element.shadowRoot);
      if (!element._ariaRef) continue;
      const { ref, name } = element._ariaRef;
      const tag = element.localName === 'input' ? `input type=${element.type}` : element.localName;
      const hidden = !!element.closest('[aria-hidden=true]');
      records.push({ ref, name, tag, operable: element.matches(OPERABLE), hidden });
      elements.push(element);
    }
  }
  return [JSON.stringify(records), ...elements];
})()
