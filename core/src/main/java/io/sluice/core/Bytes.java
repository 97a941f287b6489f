package io.sluice.core;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches bytes eight at a time, as Java 17 has no intrinsic for it. */
public final class Bytes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Bytes() {}

    /** The first place of an ASCII character from {@code from} up to {@code to}, or -1. */
    public static int indexOf(byte[] bytes, int from, int to, char ascii) {
        long pattern = ONES * ascii;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long found = zeros((long) WORDS.get(bytes, at) ^ pattern);
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
        for (; at < to; at++) {
            if (bytes[at] == ascii) {
                return at;
            }
        }
        return -1;
    }

    /** The first place of an ASCII delimiter or a line break, from {@code from} up to {@code to}, or else {@code to}. */
    public static int fieldEnd(byte[] bytes, int from, int to, int delimiter) {
        int at = from;
        for (; at < to && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            long found = zeros(word ^ (ONES * delimiter)) | zeros(word ^ (ONES * '\n')) | zeros(word ^ (ONES * '\r'));
            if (found != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
            }
        }
        while (at < to && bytes[at] != delimiter && bytes[at] != '\n' && bytes[at] != '\r') {
            at++;
        }
        return Math.min(to, at);
    }

    /** How many of the bytes from {@code from} up to {@code to} are an ASCII delimiter, a quote or a line break. */
    public static int countMarks(byte[] bytes, int from, int to, int delimiter) {
        int marks = 0;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            marks += Long.bitCount(~(nonZeros(word ^ (ONES * delimiter))
                            & nonZeros(word ^ (ONES * '"'))
                            & nonZeros(word ^ (ONES * '\n'))
                            & nonZeros(word ^ (ONES * '\r')))
                    & HIGH_BITS);
        }
        for (; at < to; at++) {
            marks += bytes[at] == delimiter || bytes[at] == '"' || bytes[at] == '\n' || bytes[at] == '\r' ? 1 : 0;
        }
        return marks;
    }

    /** The high bit of each byte says whether that byte is not zero. */
    private static long nonZeros(long word) {
        return ((word & ~HIGH_BITS) + ~HIGH_BITS) | word;
    }

    /** Its lowest set bit is in the word's first zero byte. */
    private static long zeros(long word) {
        return (word - ONES) & ~word & HIGH_BITS;
    }
}
