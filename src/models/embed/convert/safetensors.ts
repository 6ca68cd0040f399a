export interface Weights {
  shape: number[];
  values: Float32Array;
}

interface Header {
  [name: string]: { dtype: string; shape: number[]; data_offsets: [number, number] };
}

export interface WeightsFile {
  has(name: string): boolean;
  read(name: string): Weights;
}

/** Opens weights that have passed their checksum. Tensors' names lose the prefix `bert.` that classifiers give them. */
export function openSafetensors(path: string): WeightsFile {
  const file = Bun.mmap(path, { shared: false });
  const dataStart = 8 + Number(new DataView(file.buffer).getBigUint64(0, true));
  const header: Header = JSON.parse(new TextDecoder().decode(file.subarray(8, dataStart)));
  const find = (name: string): Header[string] | undefined => header[name] ?? header[`bert.${name}`];
  return {
    has: (name) => find(name) !== undefined,
    read(name) {
      const tensor = find(name);
      if (!tensor) throw new Error(`the weights lack ${name}`);
      const [start, end] = tensor.data_offsets;
      const { buffer } = file.slice(dataStart + start, dataStart + end);
      // A bfloat16 is the upper half of a float32.
      const wide =
        tensor.dtype === "BF16" ? Uint32Array.from(new Uint16Array(buffer), (half) => half << 16) : { buffer };
      return { shape: tensor.shape, values: new Float32Array(wide.buffer) };
    },
  };
}
