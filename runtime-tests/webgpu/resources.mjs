// The buffers, textures and samplers of one job.
import { Buffer } from "node:buffer";

import { Format, Lack } from "./texels.mjs";

/** @import { Job, Resource, Slot, Written } from "./protocol.d.ts" */

/** @param {number} size @param {number} unit */
const roundUp = (size, unit) => Math.ceil(size / unit) * unit;

/** @param {Slot} slot */
export const bytesOf = (slot) => Buffer.from(slot.bytes, "base64");

/**
 * The extent of each level, with the layers as its depth.
 * @param {GPUTexture} texture
 */
function levelsOf(texture) {
  return Array.from({ length: texture.mipLevelCount }, (_, level) => {
    const shrink = (/** @type {number} */ size) => Math.max(size >> level, 1);
    const depth = texture.dimension === "3d" ? shrink(texture.depthOrArrayLayers) : texture.depthOrArrayLayers;
    return [shrink(texture.width), shrink(texture.height), depth];
  });
}

/**
 * What a shader needs bound, without the two fields in which another stage may ask for more.
 * @param {Resource["webgpu"]} kind
 */
const shapeOf = (kind) => JSON.stringify(kind).replace(/"(unfilterable-|non-)/, '"');

export class Resources {
  /**
   * @param {GPUDevice} device
   * @param {Job} job
   */
  constructor(device, job) {
    this.device = device;
    this.job = job;
    /** @type {(GPUBuffer | GPUTexture)[]} */
    this.owned = [];
    /** @type {(() => Promise<Written>)[]} */
    this.readers = [];
    /** @type {Map<string, GPUBindingResource>} */
    this.bound = new Map();
  }

  destroy() {
    for (const object of this.owned) object.destroy();
  }

  /** @param {string} name */
  find(name) {
    return this.job.resources.find((slot) => slot.slot === name);
  }

  /**
   * @param {Uint8Array} bytes
   * @param {number} usage
   */
  buffer(bytes, usage, leastSize = 4) {
    const padded = new Uint8Array(roundUp(Math.max(bytes.length, leastSize), 4));
    padded.set(bytes);
    usage |= GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const buffer = this.device.createBuffer({ size: padded.length, usage });
    this.device.queue.writeBuffer(buffer, 0, padded);
    this.owned.push(buffer);
    return buffer;
  }

  /**
   * @param {number} size
   * @param {(encoder: GPUCommandEncoder, to: GPUBuffer) => void} copy
   */
  async download(size, copy) {
    const staging = this.device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
    this.owned.push(staging);
    const encoder = this.device.createCommandEncoder();
    copy(encoder, staging);
    this.device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    return Buffer.from(staging.getMappedRange().slice(0));
  }

  /** @param {GPUBuffer} buffer */
  readBuffer(buffer) {
    return this.download(buffer.size, (encoder, to) => encoder.copyBufferToBuffer(buffer, 0, to, 0, buffer.size));
  }

  /**
   * @param {GPUTexture} texture
   * @param {Format} format
   */
  async readTexture(texture, format) {
    const rows = [];
    for (const [mipLevel, [width, height, depth]] of levelsOf(texture).entries()) {
      const bytesPerRow = roundUp(width * format.bytes, 256);
      const level = await this.download(bytesPerRow * height * depth, (encoder, buffer) =>
        encoder.copyTextureToBuffer({ texture, mipLevel }, { buffer, bytesPerRow, rowsPerImage: height }, [
          width,
          height,
          depth,
        ]),
      );
      for (let start = 0; start < level.length; start += bytesPerRow)
        rows.push(level.subarray(start, start + width * format.bytes));
    }
    return Buffer.concat(rows);
  }

  /**
   * Nothing can be copied into depths or samples, so they are drawn.
   * @param {GPUTextureView} view
   * @param {GPUTexture} texture
   * @param {number} width
   * @param {Uint8Array} texels
   */
  paint(view, texture, width, texels) {
    const isDepth = texture.format === "depth32float";
    const module = this.device.createShaderModule({
      code: `@group(0) @binding(0) var<storage> texels: array<f32>;
        @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
          return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
        }
        @fragment fn fill(@builtin(position) at: vec4f, @builtin(sample_index) i: u32)
            -> ${isDepth ? "@builtin(frag_depth)" : "@location(0)"} f32 {
          return texels[(u32(at.y) * ${width} + u32(at.x)) * ${texture.sampleCount} + i];
        }`,
    });
    const pipeline = this.device.createRenderPipeline({
      layout: "auto",
      vertex: { module },
      fragment: { module, targets: isDepth ? [] : [{ format: texture.format }] },
      depthStencil: isDepth ? { format: texture.format, depthWriteEnabled: true, depthCompare: "always" } : undefined,
      multisample: { count: texture.sampleCount },
    });
    const entries = [{ binding: 0, resource: { buffer: this.buffer(texels, GPUBufferUsage.STORAGE) } }];
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginRenderPass(
      isDepth
        ? { colorAttachments: [], depthStencilAttachment: { view, depthLoadOp: "load", depthStoreOp: "store" } }
        : { colorAttachments: [{ view, loadOp: "load", storeOp: "store" }] },
    );
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }

  /**
   * A texture with the slot's texels. What is drawn or stored into it is read back.
   * @param {Slot} slot
   * @param {Format} format
   * @param {number} usage
   * @param {{ isDepth?: boolean, dimension?: GPUTextureDimension }} options
   */
  texture(slot, format, usage, { isDepth = false, dimension = "2d" } = {}) {
    const given = Format.parse(slot.format);
    const isWritten = usage !== GPUTextureUsage.TEXTURE_BINDING;
    const isPainted = isDepth || slot.samples > 1;
    if (slot.samples > 1 && (isWritten || format.name !== "r32float" || slot.samples !== 4))
      throw new Lack("multisampled targets, or multisampled textures other than four samples of r32f");
    const texture = this.device.createTexture({
      size: [slot.size[0], slot.size[1], dimension === "3d" ? slot.size[2] : slot.layers],
      mipLevelCount: slot.mips,
      sampleCount: slot.samples,
      dimension,
      format: isDepth ? "depth32float" : format.name,
      usage: usage | GPUTextureUsage.COPY_SRC | GPUTextureUsage[isPainted ? "RENDER_ATTACHMENT" : "COPY_DST"],
    });
    this.owned.push(texture);
    let rest = given.convert(bytesOf(slot), format);
    for (const [mipLevel, [width, height, depth]] of levelsOf(texture).entries()) {
      const layout = { bytesPerRow: width * format.bytes, rowsPerImage: height };
      const layerBytes = layout.bytesPerRow * height * slot.samples;
      if (!isPainted)
        this.device.queue.writeTexture({ texture, mipLevel }, rest.slice(), layout, [width, height, depth]);
      for (let layer = 0; isPainted && layer < depth; ++layer) {
        const only = { baseMipLevel: mipLevel, mipLevelCount: 1, baseArrayLayer: layer, arrayLayerCount: 1 };
        this.paint(texture.createView({ dimension: "2d", ...only }), texture, width, rest.subarray(layer * layerBytes));
      }
      rest = rest.subarray(layerBytes * depth);
    }
    if (isWritten)
      this.readers.push(async () => {
        const texels = format.convert(await this.readTexture(texture, format), given, bytesOf(slot));
        return { slot: slot.slot, bytes: Buffer.from(texels).toString("base64") };
      });
    return texture;
  }

  /**
   * @param {Slot} slot
   * @param {Resource} resource
   */
  bufferFor(slot, resource) {
    const bytes = bytesOf(slot);
    const formats = resource.imageFormat && [Format.parse(slot.format), Format.parse(resource.imageFormat)];
    const leastSize = resource.dimension === "Block" ? roundUp(resource.type?.size ?? 0, 16) + 16 : resource.stride;
    const type = resource.webgpu.buffer?.type;
    const usage = type === "uniform" ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE;
    const buffer = this.buffer(formats ? formats[0].convert(bytes, formats[1]) : bytes, usage, leastSize);
    if (type === "storage")
      this.readers.push(async () => {
        const after = await this.readBuffer(buffer);
        const texels = formats ? formats[1].convert(after, formats[0], bytes) : after;
        return { slot: slot.slot, bytes: Buffer.from(texels).toString("base64") };
      });
    return { buffer };
  }

  /** @param {Slot} slot */
  counterFor(slot) {
    const buffer = this.buffer(new Uint8Array(Uint32Array.of(slot.counter ?? 0).buffer), GPUBufferUsage.STORAGE);
    this.readers.push(async () => ({ slot: slot.slot, counter: (await this.readBuffer(buffer)).readUInt32LE() }));
    return { buffer };
  }

  /**
   * @param {Slot} slot
   * @param {Resource} resource
   */
  samplerFor({ sampler }, resource) {
    if (sampler?.linear && resource.webgpu.sampler?.type === "non-filtering") throw new Lack("filtering of depths");
    const filter = sampler?.linear ? "linear" : "nearest";
    const address = sampler?.wrap ? "repeat" : "clamp-to-edge";
    const compares = resource.webgpu.sampler?.type === "comparison";
    return this.device.createSampler({
      magFilter: filter,
      minFilter: filter,
      mipmapFilter: filter,
      addressModeU: address,
      addressModeV: address,
      addressModeW: address,
      compare: compares ? (sampler?.comparison === "Greater" ? "greater" : "less") : undefined,
    });
  }

  /**
   * @param {Slot} slot
   * @param {Resource} resource
   * @returns {GPUBindingResource}
   */
  create(slot, resource) {
    const { buffer, sampler, texture, storageTexture } = resource.webgpu;
    if (buffer) return this.bufferFor(slot, resource);
    if (sampler) return this.samplerFor(slot, resource);
    const viewDimension = (texture ?? storageTexture)?.viewDimension;
    const dimension = viewDimension === "3d" ? "3d" : "2d";
    const isDepth = texture?.sampleType === "depth";
    const given = Format.parse(storageTexture?.format ?? slot.format);
    const format = given.withChannels(isDepth ? 1 : given.channels === 3 ? 4 : given.channels);
    const usage = storageTexture ? GPUTextureUsage.STORAGE_BINDING : GPUTextureUsage.TEXTURE_BINDING;
    return this.texture(slot, format, usage, { isDepth, dimension }).createView({ dimension: viewDimension });
  }

  /** Makes the bind groups for all the job's shaders. */
  bind() {
    const stages = { Compute: GPUShaderStage.COMPUTE, Vertex: GPUShaderStage.VERTEX, Pixel: GPUShaderStage.FRAGMENT };
    /** @type {Map<number, { layout: GPUBindGroupLayoutEntry, resource: GPUBindingResource, key: string }>[]} */
    const sets = [];
    for (const { stage, reflection } of this.job.shaders) {
      /**
       * @param {number} group @param {number} binding @param {Resource["webgpu"]} kind @param {string} key
       * @param {() => GPUBindingResource} make
       */
      const add = (group, binding, kind, key, make) => {
        if (group >= this.device.limits.maxBindGroups) throw new Lack(`bind group ${group}`);
        while (sets.length <= group) sets.push(new Map());
        const resource = this.bound.get(key) ?? make();
        const entry = sets[group].get(binding) ?? { layout: { binding, visibility: 0, ...kind }, resource, key };
        if (entry.key !== key) throw new Error(`binding ${binding} is both ${entry.key} and ${key}`);
        if (kind.texture?.sampleType === "float" || kind.sampler?.type === "non-filtering")
          Object.assign(entry.layout, kind);
        entry.layout.visibility |= stages[stage];
        this.bound.set(key, resource);
        sets[group].set(binding, entry);
      };
      for (const resource of reflection.resources.filter(({ used }) => used))
        for (const [index, name] of resource.slots.entries()) {
          const slot = /** @type {Slot} */ (this.find(name));
          const { binding, counterBinding: counter, webgpu } = resource;
          add(binding.space, binding.slot + index, webgpu, name + shapeOf(webgpu), () => this.create(slot, resource));
          if (counter)
            add(counter.space, counter.slot + index, { buffer: { type: "storage" } }, `${name} counter`, () =>
              this.counterFor(slot),
            );
        }
    }
    const entries = sets.map((set) => [...set.values()]);
    const bindGroupLayouts = entries.map((set) =>
      this.device.createBindGroupLayout({ entries: set.map(({ layout }) => layout) }),
    );
    const groups = entries.map((set, index) =>
      this.device.createBindGroup({
        layout: bindGroupLayouts[index],
        entries: set.map(({ layout, resource }) => ({ binding: layout.binding, resource })),
      }),
    );
    return { layout: this.device.createPipelineLayout({ bindGroupLayouts }), groups };
  }

  async readBack() {
    /** @type {Map<string, Written>} */
    const written = new Map();
    for (const read of this.readers) {
      const part = await read();
      written.set(part.slot, { ...written.get(part.slot), ...part });
    }
    return [...written.values()];
  }
}
