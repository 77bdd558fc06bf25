// Preloaded into peers that have no host option, so that they listen on 127.0.0.1 rather than on every interface.
const net = require('node:net');

const { listen } = net.Server.prototype;

net.Server.prototype.listen = function listenOnLoopback(first, ...rest) {
  const port = typeof first === 'object' ? first.port : first;
  const callbacks = [first, ...rest].filter((argument) => typeof argument === 'function');
  // A parent with an IPC channel learns the port, so it can ask for port 0.
  this.once('listening', () => process.send?.({ port: this.address().port }));
  return listen.call(this, { host: '127.0.0.1', port: Number(port) || 0 }, ...callbacks);
};
