package io.github.warpsim.host.bridge;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;

/** A buffered, little-endian socket. What was put is sent before anything is waited for. */
final class Wire {
  private static final int BUFFER_BYTES = 1 << 16;

  private final SocketChannel channel;
  private final ByteBuffer incoming = newBuffer().limit(0);
  private final ByteBuffer outgoing = newBuffer();

  Wire(SocketChannel channel) {
    this.channel = channel;
  }

  void putLong(long value) {
    if (outgoing.remaining() < Long.BYTES) {
      flush();
    }
    outgoing.putLong(value);
  }

  /** Sends a buffer's remaining bytes, and advances it. */
  void put(ByteBuffer source) {
    while (source.hasRemaining()) {
      if (!outgoing.hasRemaining()) {
        flush();
      }
      move(source, outgoing);
    }
  }

  long takeLong() {
    return incoming.remaining() >= Long.BYTES ? incoming.getLong() : take(Long.BYTES).getLong();
  }

  ByteBuffer take(int bytes) {
    ByteBuffer taken = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    take(taken);
    return taken.flip();
  }

  /** Fills a buffer's remaining bytes, and advances it. */
  void take(ByteBuffer target) {
    while (target.hasRemaining()) {
      if (!incoming.hasRemaining()) {
        flush();
        receive();
      }
      move(incoming, target);
    }
  }

  void flush() {
    try {
      outgoing.flip();
      while (outgoing.hasRemaining()) {
        channel.write(outgoing);
      }
    } catch (IOException e) {
      throw new PeerGoneException(e);
    } finally {
      outgoing.clear();
    }
  }

  private void receive() {
    try {
      if (channel.read(incoming.clear()) < 0) {
        throw new EOFException();
      }
    } catch (IOException e) {
      throw new PeerGoneException(e);
    } finally {
      incoming.flip();
    }
  }

  private static void move(ByteBuffer from, ByteBuffer to) {
    int run = Math.min(from.remaining(), to.remaining());
    to.put(to.position(), from, from.position(), run).position(to.position() + run);
    from.position(from.position() + run);
  }

  private static ByteBuffer newBuffer() {
    return ByteBuffer.allocateDirect(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }
}
