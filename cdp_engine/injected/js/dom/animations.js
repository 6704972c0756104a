// Classification of animations, and tracking of those that an action started.

const MAX_BRIEF_ANIMATION_MS = 2000;
const PAINT_ONLY_PROPERTY =
  /color|shadow|background|outline|decoration|fill|stroke|filter|radius|offset$|easing|composite/i;

// A document does not list the animations in its shadow roots, so the roots that have mutated are queried too.
let mutatedShadowRoots = new Set(), ignoredAnimations = new WeakSet(), trackingStartTime = 0, isTracking = true;

export function startAnimationTracking() {
  isTracking = true;
  mutatedShadowRoots = new Set();
  trackingStartTime = document.timeline.currentTime;
  ignoredAnimations = new WeakSet(document.getAnimations());
}

export function stopAnimationTracking() {
  isTracking = false;
}

export function trackShadowMutation(node) {
  if (!isTracking) return;
  for (const root of [node.getRootNode(), node.shadowRoot]) {
    if (root instanceof ShadowRoot) mutatedShadowRoots.add(root);
  }
}

export function ignoreAnimation(animation) {
  ignoredAnimations.add(animation);
}

export function getNewAnimations() {
  const shadowAnimations = [...mutatedShadowRoots].flatMap(root => root.getAnimations())
    .filter(({ startTime }) => (startTime ?? Infinity) >= trackingStartTime);
  return [...document.getAnimations(), ...shadowAnimations].filter(animation => !ignoredAnimations.has(animation));
}

// The animated properties that can move, show or hide something.
export function getSignificantProperties(animation) {
  return animation.effect.getKeyframes().flatMap(Object.keys).filter(name => !PAINT_ONLY_PROPERTY.test(name));
}

// Whether `animation` is running, has significant properties, and ends within `maxRemainingMs`.
export function isAnimationEndingWithin(animation, maxRemainingMs) {
  if (animation.playState !== 'running' || animation.timeline !== document.timeline) return false;
  const remainingMs = animation.effect?.getComputedTiming().endTime - animation.currentTime;
  return remainingMs <= maxRemainingMs && getSignificantProperties(animation).length > 0;
}

export const isBriefAnimation = animation => isAnimationEndingWithin(animation, MAX_BRIEF_ANIMATION_MS);
