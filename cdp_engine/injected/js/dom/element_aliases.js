// A form's fields shadow its properties by name, and "matches" and "closest" are plausible field names. The other
// modules call these aliases instead, which the page does not see.

Element.prototype.matchesSelector = Element.prototype.matches;
Element.prototype.closestMatching = Element.prototype.closest;
