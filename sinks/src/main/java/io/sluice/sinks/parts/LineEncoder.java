package io.sluice.sinks.parts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.sluice.core.Bytes;
import io.sluice.core.format.Compression;
import io.sluice.core.row.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Arrays;

/** Writes a line for each row. It compresses block by block, so that a file which waits holds no compressor. */
public final class LineEncoder implements Encoder {
    private static final int BLOCK_BYTES = 256 << 10;
    private static final int FIRST_BYTES = 256;
    private static final int LONG_DIGITS = 18;
    private static final int LONGEST_NUMBER = 21;

    private final BlockPacker packer;
    private final Lines lines;
    private byte[] block = new byte[FIRST_BYTES];
    private int length;

    @FunctionalInterface
    public interface Lines {
        void write(Row row, LineEncoder line);
    }

    public LineEncoder(Compression compression, OutputStream out, Lines lines) {
        packer = new BlockPacker(compression, out);
        this.lines = lines;
    }

    @Override
    public void write(Row row) throws IOException {
        lines.write(row, this);
        endLine();
    }

    public void endLine() throws IOException {
        write('\n');
        if (length >= BLOCK_BYTES) {
            packer.add(block, length);
            length = 0;
        }
    }

    public void write(char ascii) {
        reserve(1);
        block[length++] = (byte) ascii;
    }

    public void write(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, block, length, bytes.length);
        length += bytes.length;
    }

    /** Where the next byte of this line goes. */
    public int position() {
        return length;
    }

    /** How many delimiters, quotes and line breaks this line has from that position on. */
    public int marksFrom(int position, char delimiter) {
        return Bytes.countMarks(block, position, length, delimiter);
    }

    /** Takes back what this line has from that position on. */
    public void cut(int position) {
        length = position;
    }

    public void writeNumber(long number) {
        reserve(LONGEST_NUMBER);
        length = NumberOutput.outputLong(number, block, length);
    }

    /** Writes it as {@link BigDecimal#toPlainString} does. */
    public void writeNumber(BigDecimal number) {
        int scale = number.scale();
        if (scale <= 0 || number.precision() <= scale || number.precision() > LONG_DIGITS) {
            write(number.toPlainString().getBytes(UTF_8));
            return;
        }
        writeNumber(number.scaleByPowerOfTen(scale).longValue());
        for (int at = length++; at >= length - scale; at--) {
            block[at] = block[at - 1];
        }
        block[length - scale - 1] = '.';
    }

    private void reserve(int bytes) {
        if (block.length - length < bytes) {
            block = Arrays.copyOf(block, Math.max(length + bytes, block.length * 2));
        }
    }

    @Override
    public long buffered() {
        return block.length + packer.buffered();
    }

    @Override
    public void flush() throws IOException {
        packer.flush(block, length);
        length = 0;
        block = new byte[FIRST_BYTES];
    }
}
