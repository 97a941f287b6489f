package io.sluice.core.parquet;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.schema.PrimitiveType;

/** The distinct values of one column in one row group, numbered from 0. */
final class ChunkDictionary {
    private static final Hasher64 HASHER =
            Hashing.komihash5_0(ThreadLocalRandom.current().nextLong());

    private final PlainValues entries;
    private final int mostBytes;
    private int[] places = new int[8];
    /** An entry's number plus one, by its hash. At most half are taken. */
    private int[] slots = new int[16];

    private int count;
    private int usedCount;
    private int usedBytes;

    ChunkDictionary(PrimitiveType type, int mostBytes) {
        entries = new PlainValues(type);
        this.mostBytes = mostBytes;
    }

    /** A page of the values' numbers. There is none if they overfill the dictionary, or if its first would save nothing. */
    Optional<BytesInput> encode(PlainValues page, int values) throws IOException {
        if (count == 0 && values == 0) {
            return Optional.empty();
        }
        int[] numbers = new int[values];
        for (int i = 0, at = 0; i < values; i++) {
            int end = page.end(at);
            int slot = slot(page.bytes(), at, end);
            if (slots[slot] == 0 && end - at > mostBytes - entries.size()) {
                return Optional.empty();
            }
            numbers[i] = slots[slot] == 0 ? add(slot, page.bytes(), at, end) : slots[slot] - 1;
            at = end;
        }
        Runs runs = new Runs(count - 1);
        for (int number : numbers) {
            runs.add(number);
        }
        BytesInput encoded = BytesInput.concat(
                BytesInput.from(new byte[] {(byte) BytesUtils.getWidthFromMaxInt(count - 1)}), runs.take());
        if (usedCount == 0 && encoded.size() + entries.size() >= page.size()) {
            return Optional.empty();
        }
        usedCount = count;
        usedBytes = entries.size();
        return Optional.of(encoded);
    }

    private int slot(byte[] bytes, int start, int end) {
        int mask = slots.length - 1;
        int slot = (int) HASHER.hashBytesToLong(bytes, start, end - start) & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            int place = places[slots[slot] - 1];
            if (Arrays.equals(bytes, start, end, entries.bytes(), place, entries.end(place))) {
                break;
            }
        }
        return slot;
    }

    private int add(int slot, byte[] bytes, int start, int end) {
        places[count] = entries.size();
        entries.addEncoded(bytes, start, end);
        slots[slot] = ++count;
        if (count == places.length) {
            places = Arrays.copyOf(places, count * 2);
            slots = new int[count * 4];
            for (int i = 0; i < count; i++) {
                slots[slot(entries.bytes(), places[i], entries.end(places[i]))] = i + 1;
            }
        }
        return count - 1;
    }

    /** How many entries the encoded pages refer to. */
    int count() {
        return usedCount;
    }

    BytesInput page() {
        return BytesInput.from(entries.bytes(), 0, usedBytes);
    }
}
