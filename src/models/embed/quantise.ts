// A packed entry is its passages back to back, each a little-endian float32 scale and then one int8 per dimension.
export const SCALE_BYTES = 4;

export function packVectors(vectors: Float32Array[]): Uint8Array {
  const packed = new Uint8Array(vectors.reduce((bytes, vector) => bytes + SCALE_BYTES + vector.length, 0));
  const view = new DataView(packed.buffer);
  let offset = 0;
  for (const vector of vectors) {
    let peak = 0;
    for (let i = 0; i < vector.length; i++) peak = Math.max(peak, Math.abs(vector[i] ?? 0));
    const codes = new Int8Array(packed.buffer, offset + SCALE_BYTES, vector.length);
    for (let i = 0; i < vector.length; i++) codes[i] = Math.round(((vector[i] ?? 0) / peak) * 127);
    // Scaling the rounded vector to unit length makes a dot product with it a cosine.
    view.setFloat32(offset, inverseLength(codes), true);
    offset += SCALE_BYTES + vector.length;
  }
  return packed;
}

/** The cosine between the query and the entry's closest passage; -1 for an entry with no passages. */
export function bestSimilarity(query: Float32Array, packed: Uint8Array): number {
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  const queryScale = inverseLength(query);
  let best = -1;
  for (let passage = countPassages(packed, query.length) - 1; passage >= 0; passage--) {
    const offset = passage * (SCALE_BYTES + query.length);
    let dot = 0;
    for (let i = 0; i < query.length; i++) dot += (query[i] ?? 0) * view.getInt8(offset + SCALE_BYTES + i);
    best = Math.max(best, dot * view.getFloat32(offset, true) * queryScale);
  }
  return best;
}

export function countPassages(packed: Uint8Array, dimensions: number): number {
  const count = packed.length / (SCALE_BYTES + dimensions);
  if (Number.isInteger(count)) return count;
  throw new RangeError(`${packed.length} bytes are not a whole number of ${dimensions}-dimension vectors.`);
}

/** The factor that brings a vector to unit length; 0 for the zero vector. */
export function inverseLength(vector: Float32Array | Int8Array): number {
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += (vector[i] ?? 0) ** 2;
  return squares > 0 ? 1 / Math.sqrt(squares) : 0;
}
