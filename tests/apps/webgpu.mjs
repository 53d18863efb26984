// Starts TensorFlow.js on WebGPU, from the node_modules in the folder that the command's first
// argument names. Deno has wgpu built in; Node gets Dawn from the package `webgpu`.
import { createRequire } from 'node:module';

export const require = createRequire(`${process.argv[2]}/`);
if (globalThis.Deno) {
  // TensorFlow.js puts one feature's name in a list of its own, which Deno refuses.
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = function (wanted) {
    return requestDevice.call(this, { ...wanted, requiredFeatures: wanted.requiredFeatures.flat() });
  };
} else {
  // Dawn polls for results through this, and would fill a core while it waits.
  globalThis.setImmediate = poll => setTimeout(poll, 1);
  const { create, globals } = await import(require.resolve('webgpu'));
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: create(['backend=vulkan']) } });
}
export const tf = require('@tensorflow/tfjs-core');
require('@tensorflow/tfjs-backend-webgpu');
await tf.setBackend('webgpu');

export const filled = (shape, value) =>
  tf.tensor(Float32Array.from({ length: tf.util.sizeFromShape(shape) }, (_, i) => value(i)), shape);
export const ramp = (...shape) => filled(shape, i => ((i * 7919) % 1013) / 1013);
