// Under Wine 8 a socket with TCP keep-alive cannot connect, and the tests' `fetch` asks for that.
require('node:net').Socket.prototype.setKeepAlive = function () {
  return this;
};
