// A job's draw. WebGPU's clip space, rows and winding are Direct3D's.
import { bytesOf } from "./resources.mjs";
import { Format, Lack } from "./texels.mjs";

/** @import { Element, Job } from "./protocol.d.ts" */
/** @import { Resources } from "./resources.mjs" */

/** @type {Record<string, GPUPrimitiveTopology>} */
const Topologies = { Triangles: "triangle-list", Lines: "line-list", Points: "point-list" };

/** @type {Record<string, string>} */
const VertexKinds = { "32float": "float32", "32sint": "sint32", "32uint": "uint32", "8unorm": "unorm8" };

/**
 * The slots whose names are the prefix and a number.
 * @param {Job} job
 * @param {string} prefix
 */
function numbered(job, prefix) {
  return job.resources
    .filter(({ slot }) => new RegExp(`^${prefix}\\d+$`).test(slot))
    .map((slot) => ({ slot, number: Number(slot.slot.slice(prefix.length)) }));
}

/**
 * One buffer of whole vertices, as a device may have few.
 * @param {Job} job
 */
function interleave(job) {
  const columns = numbered(job, "v").map((each) => ({ ...each, format: Format.parse(each.slot.format) }));
  const arrayStride = 16 * columns.length;
  const bytes = new Uint8Array(arrayStride * job.draw.vertices);
  const attributes = columns.map(({ slot, number, format }, index) => {
    const values = bytesOf(slot);
    for (let vertex = 0; vertex < job.draw.vertices; ++vertex)
      bytes.set(values.subarray(vertex * format.bytes, (vertex + 1) * format.bytes), vertex * arrayStride + 16 * index);
    const name = VertexKinds[format.kind] + (format.channels > 1 ? `x${format.channels}` : "");
    return { shaderLocation: number, offset: 16 * index, format: /** @type {GPUVertexFormat} */ (name) };
  });
  return { bytes, layout: { arrayStride, attributes } };
}

/** @type {(type: Element["type"]) => number} */
const widthOf = (type) => (type.element ? widthOf(type.element) : (type.count ?? 1));

/**
 * The textures of the targets that the pixel shader writes. WebGPU wants none to have more channels than it gives.
 * @param {Job} job
 * @param {Resources} resources
 */
function colorTargets(job, resources) {
  const outputs = job.shaders[1]?.reflection.entryPoints[0].outputs ?? [];
  /** @type {(GPUTexture | null)[]} */
  const textures = [];
  for (const { slot, number } of numbered(job, "rt")) {
    const output = outputs.find((element) => element.assignedLocations?.includes(number));
    if (!output) continue;
    const given = Format.parse(slot.format);
    const channels = Math.min(given.channels, widthOf(output.type));
    if (channels === 3) throw new Lack("targets of three channels");
    while (textures.length < number) textures.push(null);
    textures[number] = resources.texture(slot, given.withChannels(channels), GPUTextureUsage.RENDER_ATTACHMENT);
  }
  return textures;
}

/**
 * @param {GPUDevice} device
 * @param {GPUCommandEncoder} encoder
 * @param {Job} job
 * @param {GPUShaderModule[]} modules
 * @param {Resources} resources
 * @param {GPUPipelineLayout} layout
 * @param {GPUBindGroup[]} groups
 */
export function draw(device, encoder, job, modules, resources, layout, groups) {
  const topology = Topologies[job.draw.topology];
  if (!topology || job.draw.adjacency || job.draw.views > 1) throw new Lack("patches, adjacency or several views");
  const colors = colorTargets(job, resources);
  const depthSlot = resources.find("depth0");
  const [width, height] = numbered(job, "rt")[0]?.slot.size ?? [1, 1];
  const usage = GPUTextureUsage.RENDER_ATTACHMENT;
  // A pass needs a target, and so does a shader that writes depth.
  const depth = depthSlot
    ? resources.texture(depthSlot, Format.parse("d32"), usage, { isDepth: true })
    : device.createTexture({ size: [width, height], format: "depth32float", usage });
  const vertices = interleave(job);
  const pipeline = device.createRenderPipeline({
    layout,
    vertex: { module: modules[0], buffers: vertices.bytes.length ? [vertices.layout] : [] },
    fragment: modules[1] && { module: modules[1], targets: colors.map((color) => color && { format: color.format }) },
    primitive: { topology, frontFace: "cw" },
    depthStencil: { format: depth.format, depthWriteEnabled: true, depthCompare: depthSlot ? "less" : "always" },
  });
  const firstLayer = (/** @type {GPUTexture} */ texture) => texture.createView({ dimension: "2d", arrayLayerCount: 1 });
  const pass = encoder.beginRenderPass({
    colorAttachments: colors.map((color) => color && { view: firstLayer(color), loadOp: "load", storeOp: "store" }),
    depthStencilAttachment: { view: firstLayer(depth), depthLoadOp: "load", depthStoreOp: "store" },
  });
  pass.setPipeline(pipeline);
  groups.forEach((group, index) => pass.setBindGroup(index, group));
  if (vertices.bytes.length) pass.setVertexBuffer(0, resources.buffer(vertices.bytes, GPUBufferUsage.VERTEX));
  pass.draw(job.draw.vertices, job.draw.instances);
  pass.end();
}
