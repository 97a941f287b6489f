package io.sluice.sinks.parts;

import io.sluice.core.format.Compression;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;

/** Compresses blocks side by side, and writes them in their order. The calling thread takes its share of them. */
final class BlockPacker {
    private static final int MOST_FORKED = Math.min(8, 2 * ForkJoinPool.getCommonPoolParallelism());
    private static final int MOST_WAITING = 2 * MOST_FORKED;

    private final Compression compression;
    private final OutputStream out;
    private final Deque<Block> waiting = new ArrayDeque<>(0);
    private long buffered;

    private record Block(ForkJoinTask<byte[]> packing, int length) {}

    BlockPacker(Compression compression, OutputStream out) {
        this.compression = compression;
        this.out = out;
    }

    void add(byte[] bytes, int length) throws IOException {
        if (compression == Compression.NONE) {
            out.write(bytes, 0, length);
            return;
        }
        byte[] own = Arrays.copyOf(bytes, length);
        ForkJoinTask<byte[]> packing = ForkJoinTask.adapt(() -> compression.compress(own, own.length));
        if (waiting.stream().filter(block -> !block.packing().isDone()).count() < MOST_FORKED) {
            waiting.add(new Block(packing.fork(), length));
        } else {
            packing.quietlyInvoke();
            waiting.add(new Block(packing, length));
        }
        buffered += length;
        while (waiting.size() > MOST_WAITING
                || (!waiting.isEmpty() && waiting.element().packing().isDone())) {
            writeOldest();
        }
    }

    /** Writes all that waits, and then these bytes. */
    void flush(byte[] bytes, int length) throws IOException {
        byte[] last = length == 0 ? new byte[0] : compression.compress(bytes, length);
        while (!waiting.isEmpty()) {
            writeOldest();
        }
        out.write(last);
    }

    private void writeOldest() throws IOException {
        Block block = waiting.remove();
        buffered -= block.length();
        out.write(block.packing().join());
    }

    long buffered() {
        return buffered;
    }
}
