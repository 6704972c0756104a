// Results that contain nodes.

// Returns the JSON of `value`, in which each node is an index, followed by the nodes in that order.
export function serializeWithNodes(value) {
  const indexes = new Map();
  const json = JSON.stringify(value, (_, item) => {
    if (!item?.nodeType) return item;
    if (!indexes.has(item)) indexes.set(item, indexes.size);
    return indexes.get(item);
  });
  return [json, ...indexes.keys()];
}
