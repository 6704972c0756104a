// Each node's metadata, and what was last reported of it.

import { findOpenModal } from '../dom/element_state.js';
import { isInDocument } from '../dom/traversal.js';
import { placeHiddenElements } from './hidden_placement.js';
import { isInRetainedContent } from './retained_content.js';
import { computeVolatileMetadata } from './volatile_metadata.js';

const EMPTY_REPORT = { json: '{}', placement: [] };

const stableMetadata = new WeakMap();
const derivedMetadata = new WeakMap(); // What a node has because of another element.
const volatileElements = new Set(), volatileMetadata = new WeakMap();
const lastReports = new WeakMap();

export const getStableMetadata = node => stableMetadata.get(node);

export function setStableMetadata(node, metadata) {
  stableMetadata.set(node, metadata);
}

export function addDerivedMetadata(node, metadata) {
  derivedMetadata.set(node, { ...derivedMetadata.get(node), ...metadata });
}

// Makes each scan recompute the metadata of `element`.
export function markVolatile(element) {
  volatileElements.add(element);
}

// These include every scroll container that has been scanned.
export const getVolatileElements = () => [...volatileElements];

export const isReportedScrollable = element => (
  volatileElements.has(element) && !!volatileMetadata.get(element)?.scrollable);

// Returns [node, placement, metadata] for each of `scannedNodes` and of the volatile elements whose metadata has
// changed, or is non-empty and `mustRepeat(node)`. `placement` is empty, or the host and then the preceding nodes.
export function takeMetadataUpdates(scannedNodes, mustRepeat) {
  const updates = [], currentVolatileMetadata = refreshVolatileMetadata();
  for (const node of new Set([...scannedNodes, ...volatileElements])) {
    const { host, precedingNodes = [], ...metadata } = {
      ...stableMetadata.get(node), ...derivedMetadata.get(node), ...currentVolatileMetadata.get(node),
    };
    const json = JSON.stringify(metadata), placement = host ? [host, ...precedingNodes] : [];
    const last = lastReports.get(node) ?? EMPTY_REPORT;
    if (!isInDocument(node)) volatileElements.delete(node);
    const isUnchanged = json === last.json && placement.length === last.placement.length
      && placement.every((item, index) => item === last.placement[index]);
    if (isUnchanged && (json === EMPTY_REPORT.json || !mustRepeat(node))) continue;
    lastReports.set(node, { json, placement });
    updates.push([node, placement, metadata]);
  }
  return updates;
}

function refreshVolatileMetadata() {
  const metadataByElement = new Map();
  let modal;
  const getModal = () => (modal ??= findOpenModal() ?? false);
  for (const element of volatileElements) {
    // Skipped content has no rendered text, so the metadata from when it was revealed is kept.
    const isRetained = volatileMetadata.has(element) && isInRetainedContent(element);
    if (!isRetained) volatileMetadata.set(element, computeVolatileMetadata(element, getModal));
    metadataByElement.set(element, { ...volatileMetadata.get(element) });
  }
  placeHiddenElements(metadataByElement);
  return metadataByElement;
}
