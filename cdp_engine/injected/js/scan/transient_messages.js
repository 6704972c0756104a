// Records toasts and alerts, which may disappear before the next snapshot.

import { getVisibleText } from '../dom/text.js';
import { isElement } from '../dom/traversal.js';

const MESSAGE_SELECTOR = [
  '[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],output',
  ...['toast', 'snackbar', 'notif', 'flash', 'alert', 'error'].map(word => `[class*=${word} i],[id*=${word} i]`),
].join();
const MAX_MESSAGE_COUNT = 8, MAX_MESSAGE_LENGTH = 300, MAX_CHECKED_RECORD_COUNT = 20;

const observer = new MutationObserver(recordMessages);
// Text -> element, for the messages since the last scan, and for those that it found but the caller has not reported.
let newMessages = new Map(), unreportedMessages = new Map();

export function observeMessages(root) {
  const attributeFilter = ['class', 'style', 'hidden'];
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter });
}

// `wasReported` is whether the caller has reported the messages that were visible at the last scan.
export function takeTransientMessages(wasReported) {
  observeMessages(document);
  if (wasReported) unreportedMessages = new Map();
  const getStatus = ([text, element]) => (getVisibleText(element).includes(text) ? 'visible' : 'vanished');
  const { visible = [], vanished = [] } = Object.groupBy(new Map([...unreportedMessages, ...newMessages]), getStatus);
  unreportedMessages = new Map(visible.slice(-MAX_MESSAGE_COUNT));
  newMessages = new Map();
  return vanished.map(([text]) => text);
}

// A counter or a clock is one message, however often it updates.
const maskNumbers = text => text.replace(/\d+/g, '0');

function findMessageElements(records) {
  const elements = new Set();
  for (const { type, target, addedNodes } of records.slice(-MAX_CHECKED_RECORD_COUNT)) {
    const region = (isElement(target) ? target : target.parentElement)?.closestMatching(MESSAGE_SELECTOR);
    if (region && region !== document.body) elements.add(region);
    else if (type === 'childList' && addedNodes.length <= 3) {
      for (const node of addedNodes) {
        if (!isElement(node)) continue;
        const isMessage = node.matchesSelector(MESSAGE_SELECTOR) || target === document.body;
        const message = isMessage ? node : node.querySelector(MESSAGE_SELECTOR);
        if (message) elements.add(message);
      }
    }
  }
  return elements;
}

function recordMessages(records) {
  for (const element of findMessageElements(records)) {
    if (element.textContent.length > 4 * MAX_MESSAGE_LENGTH || element.querySelector('input,select,textarea')) continue;
    const text = getVisibleText(element);
    if (!text || text.length > MAX_MESSAGE_LENGTH) continue;
    for (const messages of [newMessages, unreportedMessages]) {
      for (const [earlierText, owner] of messages) {
        if (owner === element && maskNumbers(earlierText) === maskNumbers(text)) messages.delete(earlierText);
      }
    }
    newMessages.set(text, element);
    if (newMessages.size > MAX_MESSAGE_COUNT) newMessages.delete(newMessages.keys().next().value);
  }
}

addEventListener('DOMContentLoaded', () => observeMessages(document));
