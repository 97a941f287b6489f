package io.sluice.core.parquet;

import io.sluice.core.format.Compression;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.ByteArrayOutputStreamWithPos;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Holds a row group's compressed pages. The next group reuses the memory: new pages would outlive the young generation,
 * and drag the rows in flight into the old one.
 */
final class PageMemory {
    private static final int SLAB_BYTES = 64 << 10;

    private final Compression compression;
    private final List<byte[]> slabs = new ArrayList<>();
    private long used;

    PageMemory(Compression compression) {
        this.compression = compression;
    }

    CompressionCodecName codec() {
        return compression == Compression.NONE
                ? CompressionCodecName.UNCOMPRESSED
                : CompressionCodecName.valueOf(compression.name());
    }

    /** The result is valid until {@link #reuse}. */
    BytesInput compress(BytesInput page) throws IOException {
        ByteArrayOutputStreamWithPos plain = new ByteArrayOutputStreamWithPos(Math.toIntExact(page.size()));
        page.writeAllTo(plain);
        byte[] packed = compression.compress(plain.getBuf(), plain.getPosition());
        List<BytesInput> parts = new ArrayList<>();
        for (int done = 0; done < packed.length; ) {
            if (used == capacity()) {
                slabs.add(new byte[SLAB_BYTES]);
            }
            byte[] slab = slabs.get((int) (used / SLAB_BYTES));
            int at = (int) (used % SLAB_BYTES);
            int length = Math.min(packed.length - done, SLAB_BYTES - at);
            System.arraycopy(packed, done, slab, at, length);
            parts.add(BytesInput.from(slab, at, length));
            done += length;
            used += length;
        }
        return BytesInput.concat(parts);
    }

    long capacity() {
        return (long) slabs.size() * SLAB_BYTES;
    }

    void reuse() {
        used = 0;
    }
}
