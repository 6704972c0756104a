// Stitches the tiles of a screenshot on a canvas.

let stitchContext = null;

const decodePng = base64 => createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]));

export function beginStitch(width, height) {
  stitchContext = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
}

// Copies a rectangle of a PNG onto the canvas. The arguments are in image pixels.
export async function drawTile(base64, sourceX, sourceY, maxWidth, maxHeight, targetX, targetY) {
  const bitmap = await decodePng(base64);
  const width = Math.min(maxWidth, bitmap.width - sourceX), height = Math.min(maxHeight, bitmap.height - sourceY);
  stitchContext.clearRect(targetX, targetY, width, height);
  stitchContext.drawImage(bitmap, sourceX, sourceY, width, height, targetX, targetY, width, height);
  bitmap.close();
}

// Fills the box with the most frequent color of the pixel row above it, which continues a side panel's background.
export function extendBackground(x, y, width, height) {
  if (width <= 0 || height <= 0) return;
  const pixels = new Uint32Array(stitchContext.getImageData(x, y - 1, width, 1).data.buffer);
  const [mostFrequent] = [...Map.groupBy(pixels, pixel => pixel).values()].sort((a, b) => b.length - a.length);
  const [red, green, blue, alpha] = new Uint8Array(Uint32Array.of(mostFrequent[0]).buffer);
  stitchContext.fillStyle = `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
  stitchContext.fillRect(x, y, width, height);
}

// Returns the stitched image at the given size, in Base64.
export async function encodeStitch(type, quality, width, height) {
  let { canvas } = stitchContext;
  if (width !== canvas.width || height !== canvas.height) {
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    context.imageSmoothingQuality = 'high';
    context.drawImage(canvas, 0, 0, width, height);
    canvas = context.canvas;
  }
  return new Uint8Array(await (await canvas.convertToBlob({ type, quality })).arrayBuffer()).toBase64();
}

export function endStitch() {
  stitchContext = null;
}
