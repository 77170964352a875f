// How much to brighten each picture: a dark one a lot, and its well-lit neighbour not at all.

const WELL_LIT = 110;
const MOST_GAIN = 6;
const SAMPLE_SIDE = 16;

/**
 * The factor that brings some pixels to the brightness of a well-lit photo.
 * @param {Uint8ClampedArray} rgba
 */
export function gainFor(rgba) {
  const colours = rgba.filter((_, at) => at % 4 !== 3);
  const mean = colours.reduce((sum, value) => sum + value, 0) / colours.length;
  return Math.min(MOST_GAIN, Math.max(1, WELL_LIT / mean));
}

/** @param {HTMLImageElement} image It gets its `--gain` for the styles, once it has loaded. */
export function measureGain(image) {
  if (image.style.getPropertyValue("--gain")) return;
  if (!image.complete || !image.naturalWidth) {
    image.onload = () => measureGain(image);
    return;
  }
  const canvas = document.createElement("canvas").getContext("2d");
  if (!canvas) return;
  canvas.drawImage(image, 0, 0, SAMPLE_SIDE, SAMPLE_SIDE);
  image.style.setProperty("--gain", String(gainFor(canvas.getImageData(0, 0, SAMPLE_SIDE, SAMPLE_SIDE).data)));
}
