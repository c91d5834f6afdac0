// Unpacks a block that outputs/report/packing.py wrote.

export async function unpackBlock(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const block = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = block.indexOf(0);
  const planes = block.subarray(end + 1);
  return JSON.parse(new TextDecoder().decode(block.subarray(0, end)), (_, value) =>
    Array.isArray(value?.$array) ? readArray(planes, ...value.$array) : value,
  );
}

function readArray(planes, kind, width, start, length) {
  const words = new Uint32Array(length);
  for (let plane = 0; plane < width; plane++) {
    for (let at = 0; at < length; at++)
      words[at] |= planes[start + plane * length + at] << (8 * plane);
  }
  if (kind !== "f") return Array.from(words);
  return Array.from(new Float32Array(words.buffer), (value) =>
    Number.isFinite(value) ? value : null,
  );
}
