package io.sluice.core.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.Bytes;
import io.sluice.core.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts UTF-8 into records and fields as RFC 4180 does, with any of the three line endings. It works on bytes, so that it
 * knows each record's offset, tells an empty field from a quoted empty one, and decodes only what is asked for.
 */
public final class DelimitedReader implements Closeable {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int LONG_RECORD_BYTES = 64 << 10;
    private static final byte PLAIN = 0;
    private static final byte QUOTED = 1;
    private static final byte ESCAPED = 2;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final InputStream in;
    private byte delimiter = ',';
    private boolean padded;
    private byte[] buffer = new byte[BUFFER_BYTES];
    private int at;
    private int limit;
    private long bufferOffset;
    private long lines;
    private boolean ended;

    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private byte[] forms = new byte[16];
    private int count;
    private boolean malformed;

    /** The stream stands at the given offset of its file, after so many lines. */
    public DelimitedReader(InputStream in, long offset, long lines) throws IOException {
        this.in = in;
        this.bufferOffset = offset;
        this.lines = lines;
        do {
            fill();
        } while (!ended && limit < BYTE_ORDER_MARK.length && buffer[0] == BYTE_ORDER_MARK[0]);
        if (offset == 0 && limit >= 3 && Arrays.equals(buffer, 0, 3, BYTE_ORDER_MARK, 0, 3)) {
            at = 3;
        }
    }

    public void delimitBy(char ascii) {
        delimiter = (byte) ascii;
    }

    /** Takes one space after a delimiter as part of it. */
    public void skipPadding() {
        padded = true;
    }

    /** Where the next record starts. */
    public long offset() {
        return bufferOffset + at;
    }

    /** How many lines come before the next record. */
    public long lines() {
        return lines;
    }

    /** Moves to the next record, and returns whether there is one. */
    public boolean next() throws IOException {
        while (at < limit || !ended) {
            if (parse()) {
                return true;
            }
            fill();
        }
        return false;
    }

    /** As {@link #next}, but faster, as the record's fields are not needed. */
    public boolean skip() throws IOException {
        int end = Bytes.indexOf(buffer, at, limit, '\n');
        if (end <= at || Bytes.indexOf(buffer, at, end, '"') >= 0 || Bytes.indexOf(buffer, at, end - 1, '\r') >= 0) {
            return next();
        }
        at = end + 1;
        lines++;
        return true;
    }

    /** The next line as it is, whatever its quotes, or null at the end. */
    public byte @Nullable [] nextLine() throws IOException {
        while (at < limit || !ended) {
            int feed = Bytes.indexOf(buffer, at, limit, '\n');
            int carriage = Bytes.indexOf(buffer, at, feed < 0 ? limit : feed, '\r');
            int end = carriage >= 0 ? carriage : feed >= 0 ? feed : limit;
            int start = at;
            if (endRecord(end, 0)) {
                return Arrays.copyOfRange(buffer, start, end);
            }
            fill();
        }
        return null;
    }

    /** Returns false, and stays in place, where the buffer ends within the record. */
    private boolean parse() throws IOException {
        byte[] bytes = buffer;
        int stop = limit;
        byte separator = delimiter;
        int i = at;
        int breaks = 0;
        count = 0;
        malformed = false;
        while (true) {
            int start = i;
            int end = -1;
            byte form = PLAIN;
            if (i < stop && bytes[i] == '"') {
                form = QUOTED;
                start = ++i;
                for (; end < 0; i++) {
                    if (i >= stop) {
                        if (ended) {
                            throw new IOException(
                                    "the record on line " + (lines + 1) + " opens a quote that is never closed");
                        }
                        return false;
                    } else if (bytes[i] != '"') {
                        breaks += bytes[i] == '\n' ? 1 : 0;
                    } else if (i + 1 < stop && bytes[i + 1] == '"') {
                        form = ESCAPED;
                        i++;
                    } else {
                        end = i;
                    }
                }
                while (i < stop && bytes[i] == ' ' && separator != ' ') {
                    i++;
                }
            }
            int rest = i;
            i = Bytes.fieldEnd(bytes, i, stop, separator);
            malformed |= form != PLAIN && i > rest;
            add(start, form == PLAIN ? i : end, form);
            if (i == stop || bytes[i] != separator) {
                return endRecord(i, breaks);
            }
            i += padded && i + 1 < stop && bytes[i + 1] == ' ' ? 2 : 1;
        }
    }

    private boolean endRecord(int end, int breaks) {
        if (!ended && (end == limit || (end == limit - 1 && buffer[end] == '\r'))) {
            return false;
        }
        at = Math.min(limit, end + (end + 1 < limit && buffer[end] == '\r' && buffer[end + 1] == '\n' ? 2 : 1));
        lines += breaks + 1;
        return true;
    }

    private void add(int start, int end, byte form) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, count * 2);
            ends = Arrays.copyOf(ends, count * 2);
            forms = Arrays.copyOf(forms, count * 2);
        }
        starts[count] = start;
        ends[count] = end;
        forms[count++] = form;
    }

    private void fill() throws IOException {
        int kept = limit - at;
        if (kept >= Json.MAX_RECORD_BYTES) {
            throw new IOException(
                    "the record on line %d is longer than the limit of %d MB, or opens a quote that is never closed"
                            .formatted(lines + 1, Json.MAX_RECORD_BYTES >> 20));
        }
        byte[] next = kept == buffer.length ? new byte[kept * 2] : buffer;
        System.arraycopy(buffer, at, next, 0, kept);
        buffer = next;
        bufferOffset += at;
        at = 0;
        // A pipe's records go on as they come. A long one is parsed anew after each fill, and so gets few.
        int room = buffer.length - kept;
        int read = kept < LONG_RECORD_BYTES ? in.read(buffer, kept, room) : in.readNBytes(buffer, kept, room);
        limit = kept + Math.max(0, read);
        ended = read <= 0;
    }

    public int fields() {
        return count;
    }

    /** Whether text follows some field's closing quote. */
    public boolean isMalformed() {
        return malformed;
    }

    /** Whether the field has no character, not even quotes. */
    public boolean isNull(int field) {
        return forms[field] == PLAIN && starts[field] == ends[field];
    }

    public @Nullable String text(int field) throws CharacterCodingException {
        if (isNull(field)) {
            return null;
        }
        int length = ends[field] - starts[field];
        String text = new String(buffer, starts[field], length, UTF_8);
        if (text.indexOf('\uFFFD') >= 0) {
            // It stands for itself, or for bytes that are not UTF-8, which the strict decoder refuses.
            text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(buffer, starts[field], length))
                    .toString();
        }
        return forms[field] == ESCAPED ? text.replace("\"\"", "\"") : text;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
