// Runs WGSL for the test programs, with the protocol of docs/runners.md: under Node on Dawn, and under Deno on wgpu.
// Bind group layouts come from the reflection alone, so every job tests that too.
import { Buffer } from "node:buffer";
import process from "node:process";
import { createInterface } from "node:readline";

import { draw } from "./draw.mjs";
import { Resources } from "./resources.mjs";
import { Lack } from "./texels.mjs";

/** @import { Job } from "./protocol.d.ts" */

/** @returns {Promise<GPU>} */
async function openGpu() {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  const dawn = await import("webgpu");
  Object.assign(globalThis, dawn.globals);
  // Dawn polls for finished work through setImmediate, which would keep a core busy for as long as the runner lives.
  Object.assign(globalThis, { setImmediate: (/** @type {() => void} */ poll) => setTimeout(poll, 1) });
  // Dawn then clamps indices, as it does on Metal. Vulkan's own checks would hide a lack of ours.
  const robustness = "vulkan_use_buffer_robust_access_2,vulkan_use_image_robust_access_2";
  return dawn.create(["backend=vulkan", `disable-dawn-features=${robustness}`]);
}

/** @param {GPU} gpu */
async function openDevice(gpu) {
  const adapter = await gpu.requestAdapter();
  if (!adapter) throw new Error("WebGPU finds no adapter; set VK_DRIVER_FILES");
  const raised = /** @type {const} */ ([
    "maxBindGroups",
    "maxColorAttachmentBytesPerSample",
    "maxComputeInvocationsPerWorkgroup",
    "maxComputeWorkgroupSizeX",
    "maxComputeWorkgroupSizeY",
    "maxComputeWorkgroupStorageSize",
    "maxSampledTexturesPerShaderStage",
    "maxStorageBuffersPerShaderStage",
    "maxStorageTexturesPerShaderStage",
    "maxVertexAttributes",
  ]);
  return adapter.requestDevice({
    requiredFeatures: /** @type {GPUFeatureName[]} */ ([...adapter.features]),
    requiredLimits: Object.fromEntries(raised.map((limit) => [limit, adapter.limits[limit]])),
  });
}

/**
 * @param {GPUDevice} device
 * @param {Job} job
 */
async function execute(device, job) {
  for (const feature of job.shaders.flatMap((shader) => shader.reflection.requiredFeatures ?? []))
    if (!device.features.has(feature)) throw new Lack(`the feature ${feature}`);
  const modules = job.shaders.map((shader) =>
    device.createShaderModule({ code: Buffer.from(shader.code, "base64").toString() }),
  );
  if (!job.run) return [];

  const resources = new Resources(device, job);
  try {
    const { layout, groups } = resources.bind();
    const encoder = device.createCommandEncoder();
    if (job.shaders[0].stage === "Compute") {
      const pass = encoder.beginComputePass();
      const entryPoint = job.shaders[0].reflection.entryPoints[0].nameInOutput;
      pass.setPipeline(device.createComputePipeline({ layout, compute: { module: modules[0], entryPoint } }));
      groups.forEach((group, index) => pass.setBindGroup(index, group));
      pass.dispatchWorkgroups(...job.groups);
      pass.end();
    } else {
      draw(device, encoder, job, modules, resources, layout, groups);
    }
    device.queue.submit([encoder.finish()]);
    return await resources.readBack();
  } finally {
    resources.destroy();
  }
}

/**
 * @param {GPUDevice} device
 * @param {Job} job
 */
async function answer(device, job) {
  device.pushErrorScope("internal");
  device.pushErrorScope("validation");
  const outcome = await execute(device, job).then(
    (resources) => ({ resources }),
    (fault) => (fault instanceof Lack ? { lacks: fault.message } : { error: String(fault.stack) }),
  );
  const errors = [await device.popErrorScope(), await device.popErrorScope()];
  const error = errors.find((each) => each);
  return error ? { error: error.message } : outcome;
}

/** @param {object} message */
function say(message) {
  return new Promise((written) => process.stdout.write(JSON.stringify(message) + "\n", written));
}

// Dawn shuts down once nothing refers to this.
export const gpu = await openGpu();
const device = await openDevice(gpu).catch(async (fault) => {
  await say({ protocol: 1, error: fault.message });
  process.exit(1);
});
await say({
  protocol: 1,
  lacks: ["64-bit", ...(device.features.has("subgroups") ? [] : ["waves"])],
});
for await (const line of createInterface({ input: process.stdin })) await say(await answer(device, JSON.parse(line)));
process.exit(0);
