// Runs in the page's world. Deep serialization omits the content of errors, typed arrays and platform objects such as
// a DOMRect, so this copies that content into plain objects and arrays.

export function copyValue(root) {
  const copies = new Map();
  const copy = value => {
    if (typeof value !== 'object' || !value || value.window === value) return value;
    if ([Node, Date, RegExp, Promise].some(type => value instanceof type)) return value;
    if (value instanceof Error) return `${value}`;
    if (copies.has(value)) return copies.get(value);
    const source = typeof value.toJSON === 'function' ? value.toJSON() : value;
    if (typeof source !== 'object') return source;
    const result = source instanceof Map || !source[Symbol.iterator] ? {} : [];
    copies.set(value, result);
    const entries = source instanceof Map ? source : Object.entries(Array.isArray(result) ? [...source] : source);
    for (const [key, item] of entries) result[key] = copy(item);
    return result;
  };
  return copy(root);
}
