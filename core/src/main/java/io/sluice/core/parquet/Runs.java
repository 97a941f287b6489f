package io.sluice.core.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;

/** Small numbers in Parquet's run-length encoding: a page's levels, or its references to a dictionary. */
final class Runs {
    private final RunLengthBitPackingHybridEncoder encoder;

    Runs(int greatest) {
        encoder = new RunLengthBitPackingHybridEncoder(
                BytesUtils.getWidthFromMaxInt(greatest), 64, 64 << 10, HeapByteBufferAllocator.getInstance());
    }

    void add(int number) {
        try {
            encoder.writeInt(number);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All that was added since the last call. */
    BytesInput take() throws IOException {
        ByteArrayOutputStream runs = new ByteArrayOutputStream();
        encoder.toBytes().writeAllTo(runs);
        encoder.reset();
        return BytesInput.from(runs);
    }
}
