import { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { join } from './bytes.js';

// [MS-TDS] 2.2.3: a message travels in packets, each with a header of its type, a last-packet flag and its length.

export const MESSAGE = {
  batch: 0x01,
  call: 0x03,
  reply: 0x04,
  attention: 0x06,
  login: 0x10,
  ntlm: 0x11,
  prelogin: 0x12,
};
const HEADER = 8;
const BODY = 4096 - HEADER;
const LAST_PACKET = 1;

function toPackets(type, message) {
  const packets = [];
  for (let at = 0; at < message.length; at += BODY) {
    const body = message.subarray(at, at + BODY);
    const header = Buffer.of(type, at + BODY >= message.length ? LAST_PACKET : 0, 0, 0, 0, 0, 1, 0);
    header.writeUInt16BE(HEADER + body.length, 2);
    packets.push(header, body);
  }
  return join(packets);
}

/** Takes bytes as they arrive, and passes on whole messages. */
class MessageReader {
  #unread = Buffer.alloc(0);
  #bodies = [];

  constructor(onMessage) {
    this.onMessage = onMessage;
  }

  get isBetweenPackets() {
    return this.#unread.length === 0;
  }

  push(bytes) {
    this.#unread = join(this.#unread, bytes);
    while (this.#unread.length >= HEADER && this.#unread.length >= this.#unread.readUInt16BE(2)) {
      const packet = this.#unread.subarray(0, this.#unread.readUInt16BE(2));
      this.#unread = this.#unread.subarray(packet.length);
      this.#bodies.push(packet.subarray(HEADER));
      if (packet[1] & LAST_PACKET) this.onMessage(packet[0], join(this.#bodies.splice(0)));
    }
  }
}

/** Messages to and from one client, in the clear or in TLS. */
export class Channel {
  /** The TLS socket, once `startTls` has been called. */
  secure;
  #socket;
  #receive;

  constructor(socket, onMessage) {
    this.#socket = socket;
    this.onMessage = onMessage;
    const reader = new MessageReader(onMessage);
    this.#receive = (bytes) => reader.push(bytes);
    socket.on('data', (bytes) => this.#receive(bytes)).on('error', () => this.hangUp());
  }

  reply(...tokens) {
    (this.secure ?? this.#socket).write(toPackets(MESSAGE.reply, join(tokens)));
  }

  /** Sends the first half of a reply, and hangs up. */
  breakOff(...tokens) {
    const packets = toPackets(MESSAGE.reply, join(tokens));
    (this.secure ?? this.#socket).end(packets.subarray(0, packets.length >> 1));
  }

  hangUp() {
    this.#socket.destroy();
  }

  /** The handshake travels inside PRELOGIN messages. After it, the packets travel inside TLS. */
  startTls(options) {
    let isShakingHands = true;
    const tunnel = new Duplex({
      read() {},
      writev: (writes, done) => {
        const bytes = join(writes.map(({ chunk }) => chunk));
        this.#socket.write(isShakingHands ? toPackets(MESSAGE.prelogin, bytes) : bytes);
        done();
      },
    });
    const handshake = new MessageReader((_, bytes) => tunnel.push(bytes));
    this.#receive = (bytes) => {
      if (handshake.isBetweenPackets && bytes[0] !== MESSAGE.prelogin) isShakingHands = false;
      if (isShakingHands) handshake.push(bytes);
      else tunnel.push(bytes);
    };
    const reader = new MessageReader(this.onMessage);
    this.secure = new TLSSocket(tunnel, { isServer: true, ...options });
    this.secure.on('data', (bytes) => reader.push(bytes)).on('error', () => this.#socket.end());
    tunnel.on('finish', () => this.#socket.end());
  }
}
