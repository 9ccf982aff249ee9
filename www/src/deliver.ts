// Exports on their way to a file or the clipboard. Rejections are clauses that say why.

const PNG_SCALE = 2;
// Larger canvases come out blank in some browsers.
const MOST_SIDE = 16_384;
const MOST_PIXELS = 64e6;

async function png(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  try {
    await image.decode();
  } catch {
    throw "this site's Content-Security-Policy needs `img-src blob:` to make a PNG. The SVG export works without it";
  } finally {
    URL.revokeObjectURL(image.src);
  }
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(PNG_SCALE, MOST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** For `image/png`, the text is an SVG. */
export async function blobOf(type: string, text: Promise<string>): Promise<Blob> {
  return type === "image/png" ? png(await text) : new Blob([await text], { type });
}

/** Takes a promise, because the write must begin while the click is being handled. */
export async function copy(type: string, text: Promise<string>): Promise<void> {
  if (!navigator.clipboard) throw "browsers open the clipboard only to HTTPS pages. Download it instead";
  const pasted = type === "image/png" ? type : "text/plain";
  await navigator.clipboard.write([new ClipboardItem({ [pasted]: blobOf(pasted, text) })]).catch((error: unknown) => {
    const isRefusedToFrame = window !== top && error instanceof DOMException && error.name === "NotAllowedError";
    throw isRefusedToFrame ? 'this page\'s iframe needs `allow="clipboard-write"` to copy. Download it instead' : error;
  });
}
