package io.sluice.core.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.schema.PrimitiveType;

/** Values in Parquet's plain encoding, except that a boolean takes a whole byte. A place is where a value's encoding starts. */
final class PlainValues {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int FIRST_BYTES = 64;

    /** Zero where each value has its length before it. */
    private final int width;

    private byte[] bytes = new byte[FIRST_BYTES];
    private int size;

    PlainValues(PrimitiveType type) {
        width = switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> Long.BYTES + Integer.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> type.getTypeLength();
            case BINARY -> 0;
        };
    }

    void addByte(byte value) {
        int at = claim(1);
        bytes[at] = value;
    }

    void addInt(int value) {
        int at = claim(Integer.BYTES);
        INTS.set(bytes, at, value);
    }

    void addLong(long value) {
        int at = claim(Long.BYTES);
        LONGS.set(bytes, at, value);
    }

    void addBytes(byte[] value) {
        if (width == 0) {
            addInt(value.length);
        }
        addEncoded(value, 0, value.length);
    }

    /** Adds the number in big-endian two's complement. */
    void addFixed(long value) {
        int at = claim(width);
        long rest = value;
        for (int i = at + width - 1; i >= at; i--, rest >>= Byte.SIZE) {
            bytes[i] = (byte) rest;
        }
    }

    void addEncoded(byte[] from, int start, int end) {
        int at = claim(end - start);
        System.arraycopy(from, start, bytes, at, end - start);
    }

    private int claim(int length) {
        if (bytes.length - size < length) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), bytes.length / 2 * 3));
        }
        size += length;
        return size - length;
    }

    byte[] bytes() {
        return bytes;
    }

    int size() {
        return size;
    }

    int intAt(int place) {
        return (int) INTS.get(bytes, place);
    }

    long longAt(int place) {
        return (long) LONGS.get(bytes, place);
    }

    /** Where the value's own bytes start. */
    int start(int place) {
        return width == 0 ? place + Integer.BYTES : place;
    }

    /** The next value's place. */
    int end(int place) {
        return width == 0 ? place + Integer.BYTES + intAt(place) : place + width;
    }

    BytesInput encoded() {
        return BytesInput.from(bytes, 0, size);
    }

    BytesInput encodedAsBits() {
        byte[] bits = new byte[(size + Byte.SIZE - 1) / Byte.SIZE];
        for (int i = 0; i < size; i++) {
            bits[i >> 3] |= (byte) (bytes[i] << (i & 7));
        }
        return BytesInput.from(bits);
    }

    void clear() {
        size = 0;
    }

    /** Comes after {@link #clear}. */
    void shrinkBeyond(int keptBytes) {
        if (bytes.length > keptBytes) {
            bytes = new byte[FIRST_BYTES];
        }
    }
}
