// The name of the test id attribute. Each DOM scan sets it.

let testIdAttribute;

export const getTestIdAttribute = () => testIdAttribute;

export function setTestIdAttribute(name) {
  testIdAttribute = name;
}
