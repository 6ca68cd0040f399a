const HEADER = { commandCountAt: 16, bytes: 32 };

/** The first load command of a type in a 64-bit Mach-O file for one processor. */
export function loadCommand(file: Buffer, type: number): Buffer | undefined {
  let at = HEADER.bytes;
  for (let left = file.readUInt32LE(HEADER.commandCountAt); left > 0; left--) {
    const size = file.readUInt32LE(at + 4);
    if (file.readUInt32LE(at) === type) return file.subarray(at, at + size);
    at += size;
  }
  return undefined;
}
