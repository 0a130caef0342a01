// The formats of the test cases, and texels in the formats that WebGPU has for them.

/** What the device or WebGPU cannot do, which skips a job. */
export class Lack extends Error {}

const Kinds = { "32f": "32float", "32i": "32sint", "32u": "32uint", 8: "8unorm" };

export class Format {
  /**
   * @param {number} channels
   * @param {string} kind The end of WebGPU's name, such as "32float".
   */
  constructor(channels, kind) {
    this.channels = channels;
    this.kind = kind;
    this.channelBytes = kind === "8unorm" ? 1 : 4;
    this.bytes = channels * this.channelBytes;
    this.name = /** @type {GPUTextureFormat} */ ("rgba".slice(0, channels) + kind);
  }

  /** @param {string} name As a case file, vk::image_format or WebGPU spells it. */
  static parse(name) {
    const [, channels, end] = /^(r|rg|rgb|rgba)(\d.*)$/.exec(name === "d32" ? "r32f" : name) ?? [];
    const kind = Object.entries(Kinds).find((names) => names.includes(end?.replace(/ui$/, "u")));
    if (!kind) throw new Lack(`the format ${name}`);
    return new Format(channels.length, kind[1]);
  }

  /** @param {number} channels */
  withChannels(channels) {
    return new Format(channels, this.kind);
  }

  /**
   * Texels of this format as those of `other`. The channels that they lack are those of `base`, or else 0, 0, 0, 1.
   * @param {Uint8Array} texels
   * @param {Format} other
   * @param {Uint8Array} [base]
   */
  convert(texels, other, base) {
    if (other.kind !== this.kind) throw new Lack(`a view of ${this.name} as ${other.name}`);
    const count = Math.floor(texels.length / this.bytes);
    const result = new Uint8Array(count * other.bytes);
    const one = this.kind === "8unorm" ? [255] : this.kind === "32float" ? [0, 0, 0x80, 0x3f] : [1, 0, 0, 0];
    if (base) result.set(base.subarray(0, result.length));
    for (let texel = 0; texel < count; ++texel) {
      const start = texel * this.bytes;
      if (!base && other.channels === 4) result.set(one, texel * other.bytes + 3 * other.channelBytes);
      result.set(texels.subarray(start, start + Math.min(this.bytes, other.bytes)), texel * other.bytes);
    }
    return result;
  }
}
