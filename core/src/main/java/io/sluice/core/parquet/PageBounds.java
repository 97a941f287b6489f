package io.sluice.core.parquet;

import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.PrimitiveType;

/** Finds a page's least and greatest value, by which readers pass over it. Integers and fixed-length bytes are signed. */
final class PageBounds {
    private PageBounds() {}

    static Statistics<?> of(PrimitiveType type, PlainValues values, int nulls) {
        Statistics<?> bounds = Statistics.createStats(type);
        bounds.incrementNumNulls(nulls);
        if (values.size() > 0 && type.columnOrder().equals(ColumnOrder.undefined())) {
            // No bounds are stored for such a type, and any value says that the page is not all null.
            addBytes(bounds, values, 0);
        } else if (values.size() > 0) {
            switch (type.getPrimitiveTypeName()) {
                case BOOLEAN -> booleans(bounds, values);
                case INT32 -> ints(bounds, values);
                case INT64 -> longs(bounds, values);
                case FLOAT -> floats(bounds, values);
                case DOUBLE -> doubles(bounds, values);
                case BINARY -> bytes(bounds, values, 0);
                case INT96, FIXED_LEN_BYTE_ARRAY -> bytes(bounds, values, 0x80);
            }
        }
        return bounds;
    }

    private static void booleans(Statistics<?> bounds, PlainValues values) {
        int all = 1;
        int any = 0;
        for (int at = 0; at < values.size(); at++) {
            all &= values.bytes()[at];
            any |= values.bytes()[at];
        }
        bounds.updateStats(all == 1);
        bounds.updateStats(any == 1);
    }

    private static void ints(Statistics<?> bounds, PlainValues values) {
        for (int at = 0; at < values.size(); at += Integer.BYTES) {
            bounds.updateStats(values.intAt(at));
        }
    }

    private static void longs(Statistics<?> bounds, PlainValues values) {
        for (int at = 0; at < values.size(); at += Long.BYTES) {
            bounds.updateStats(values.longAt(at));
        }
    }

    private static void floats(Statistics<?> bounds, PlainValues values) {
        for (int at = 0; at < values.size(); at += Float.BYTES) {
            bounds.updateStats(Float.intBitsToFloat(values.intAt(at)));
        }
    }

    private static void doubles(Statistics<?> bounds, PlainValues values) {
        for (int at = 0; at < values.size(); at += Double.BYTES) {
            bounds.updateStats(Double.longBitsToDouble(values.longAt(at)));
        }
    }

    /** The sign is the bit to flip in a value's first byte, or none. */
    private static void bytes(Statistics<?> bounds, PlainValues values, int sign) {
        int least = 0;
        int greatest = 0;
        for (int at = 0; at < values.size(); at = values.end(at)) {
            if (compare(values, at, greatest, sign) > 0) {
                greatest = at;
            } else if (compare(values, at, least, sign) < 0) {
                least = at;
            }
        }
        addBytes(bounds, values, least);
        addBytes(bounds, values, greatest);
    }

    private static int compare(PlainValues values, int one, int other, int sign) {
        byte[] bytes = values.bytes();
        int first = values.start(one);
        int firstEnd = values.end(one);
        int second = values.start(other);
        int secondEnd = values.end(other);
        return first < firstEnd && second < secondEnd && bytes[first] != bytes[second]
                ? ((bytes[first] & 0xFF) ^ sign) - ((bytes[second] & 0xFF) ^ sign)
                : Arrays.compareUnsigned(bytes, first, firstEnd, bytes, second, secondEnd);
    }

    private static void addBytes(Statistics<?> bounds, PlainValues values, int place) {
        int start = values.start(place);
        bounds.updateStats(Binary.fromReusedByteArray(values.bytes(), start, values.end(place) - start));
    }
}
