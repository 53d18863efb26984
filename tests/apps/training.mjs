// training.mjs PACKAGES [ROUNDS]: trains and runs a small convolutional network with TensorFlow.js, and
// prints a checksum. Each step's processor time goes to standard error, for `run --steps`.
// A matrix product adds with atomics, so the checksum repeats only where the driver has one thread.
import { createHash } from 'node:crypto';
import { filled, ramp, require, tf } from './webgpu.mjs';

const ROUNDS = Number(process.argv[3] ?? 6);
const { initializers, layers, sequential } = require('@tensorflow/tfjs-layers');
tf.env().set('WEBGPU_CPU_FORWARD', false);

let seed = 1;
const seeded = activation => ({ activation, kernelInitializer: initializers.glorotNormal({ seed: seed++ }) });
const convolution = (filters, more) => layers.conv2d({ filters, kernelSize: 3, padding: 'same', ...seeded('relu'), ...more });
const model = sequential({
  layers: [
    convolution(16, { inputShape: [32, 32, 3] }), layers.maxPooling2d({ poolSize: 2 }),
    convolution(32), layers.maxPooling2d({ poolSize: 2 }),
    convolution(32), layers.flatten(),
    layers.dense({ units: 64, ...seeded('relu') }), layers.dense({ units: 10, ...seeded('softmax') }),
  ],
});
model.compile({ optimizer: 'adam', loss: 'categoricalCrossentropy' });

const images = ramp(16, 32, 32, 3);
const labels = filled([16, 10], i => +(i % 10 === Math.floor(i / 10) % 10));

async function repeat(name, step) {
  let result;
  for (let round = 0; round < ROUNDS; round++) {
    const start = process.cpuUsage();
    result = await step();
    const { user, system } = process.cpuUsage(start);
    console.error(JSON.stringify({ step: `${round ? 'later' : 'first'} ${name}`, ms: (user + system) / 1e3 }));
  }
  return result;
}

await repeat('training step', () => model.trainOnBatch(images, labels));
const predictions = await repeat('inference', () => model.predictOnBatch(images).data());
console.log(createHash('md5').update(predictions).digest('hex'));
process.exit(0); // Dawn keeps the event loop alive
