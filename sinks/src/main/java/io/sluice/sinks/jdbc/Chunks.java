package io.sluice.sinks.jdbc;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/** A batch's bytes. Another thread reads them far faster than the values' own objects, which lie all over the heap. */
final class Chunks {
    private static final int FIRST_BYTES = 4 << 10;
    private static final int CHUNK_BYTES = 64 << 10;
    /** A batch outlives a young collection or two, and copying new chunks each time would cost more than filling them. */
    private static final Queue<ByteBuffer> SPARE = new ArrayBlockingQueue<>(512);

    private final List<ByteBuffer> chunks = new ArrayList<>();
    private ByteBuffer last = ByteBuffer.allocate(FIRST_BYTES);
    private int filled;

    Chunks() {
        chunks.add(last);
    }

    /** The buffer into which to put up to that many bytes. */
    ByteBuffer room(int bytes) {
        if (last.remaining() < bytes) {
            filled += last.position();
            ByteBuffer spare = bytes <= CHUNK_BYTES ? SPARE.poll() : null;
            last = spare == null ? ByteBuffer.allocate(Math.max(bytes, CHUNK_BYTES)) : spare.clear();
            chunks.add(last);
        }
        return last;
    }

    int size() {
        return filled + last.position();
    }

    /** Each can be read from its start to its limit. */
    List<ByteBuffer> all() {
        return chunks.stream().map(chunk -> chunk.duplicate().flip()).toList();
    }

    /** Nothing may be put or read afterwards. */
    void release() {
        chunks.stream().filter(chunk -> chunk.capacity() == CHUNK_BYTES).forEach(SPARE::offer);
        chunks.clear();
    }
}
