package io.sluice.core.parquet;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * Makes the pages of one leaf column. It only gathers values as they come, and finds their bounds and dictionary a page
 * at a time: Parquet's own column writer does that value by value, at several times the cost.
 */
public final class ColumnPages {
    private static final int PAGE_BYTES = 256 << 10;
    private static final int PAGE_ROWS = 20_000;

    /** What readers of the format's first version know. */
    @SuppressWarnings("deprecation")
    private static final Encoding DICTIONARY = Encoding.PLAIN_DICTIONARY;

    private final ColumnDescriptor column;
    private final PrimitiveType type;
    private final PageMemory memory;
    private final PlainValues values;
    private final @Nullable Runs repetitions;
    private final Runs definitions;
    private final int dictionaryBytes;
    private final List<Page> pages = new ArrayList<>();
    /** The file's columns that go without a dictionary from here on. One joins when a whole page of its values has. */
    private final Set<ColumnDescriptor> alwaysPlain;

    private ChunkDictionary dictionary;
    /** As in the library's own files, a chunk's plain pages are its last, and fixed-length bytes have no others. */
    private boolean plain;

    private int entries;
    private int nulls;
    private int rows;

    private record Page(
            int entries, int rows, int plainBytes, BytesInput bytes, Statistics<?> bounds, Encoding encoding) {}

    /** The column is optional, or lies within something that is. */
    ColumnPages(ColumnDescriptor column, PageMemory memory, int dictionaryBytes, Set<ColumnDescriptor> alwaysPlain) {
        this.alwaysPlain = alwaysPlain;
        this.column = column;
        this.memory = memory;
        this.dictionaryBytes = dictionaryBytes;
        type = column.getPrimitiveType();
        values = new PlainValues(type);
        repetitions = column.getMaxRepetitionLevel() == 0 ? null : new Runs(column.getMaxRepetitionLevel());
        definitions = new Runs(column.getMaxDefinitionLevel());
        dictionary = new ChunkDictionary(type, dictionaryBytes);
        if (type.getPrimitiveTypeName() == BOOLEAN || type.getPrimitiveTypeName() == FIXED_LEN_BYTE_ARRAY) {
            alwaysPlain.add(column);
        }
    }

    /** Starts an entry that has no value, with its repetition and definition levels. */
    public void addNull(int repeated, int defined) {
        nulls++;
        addLevels(repeated, defined);
    }

    /** Starts an entry, whose value is then given to one of the methods that write. */
    public ColumnPages add(int repeated) {
        addLevels(repeated, column.getMaxDefinitionLevel());
        return this;
    }

    private void addLevels(int repeated, int defined) {
        if (repetitions != null) {
            repetitions.add(repeated);
        }
        definitions.add(defined);
        entries++;
        rows += repeated == 0 ? 1 : 0;
    }

    public void writeBoolean(boolean value) {
        values.addByte((byte) (value ? 1 : 0));
    }

    public void writeInt(int value) {
        values.addInt(value);
    }

    public void writeLong(long value) {
        values.addLong(value);
    }

    public void writeFloat(float value) {
        values.addInt(Float.floatToRawIntBits(value));
    }

    public void writeDouble(double value) {
        values.addLong(Double.doubleToRawLongBits(value));
    }

    public void writeBytes(byte[] value) {
        values.addBytes(value);
    }

    public void writeInt96(long low, int high) {
        values.addLong(low);
        values.addInt(high);
    }

    /** The value has the column's scale, and no more than its digits. */
    public void writeDecimal(BigDecimal value) {
        if (value.precision() > ParquetTypes.LONG_DIGITS) {
            byte[] digits = value.unscaledValue().toByteArray();
            byte[] padded = new byte[type.getTypeLength()];
            Arrays.fill(padded, (byte) (value.signum() < 0 ? -1 : 0));
            System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
            values.addBytes(padded);
            return;
        }
        long unscaled = value.scaleByPowerOfTen(value.scale()).longValue();
        if (type.getTypeLength() == 0) {
            values.addLong(unscaled);
        } else {
            values.addFixed(unscaled);
        }
    }

    /** Comes between two rows. */
    void endPageIfFull() throws IOException {
        if (values.size() >= PAGE_BYTES || rows >= PAGE_ROWS) {
            boolean tried = !plain && entries > nulls;
            endPage();
            if (tried && plain) {
                alwaysPlain.add(column);
            }
        }
    }

    private void endPage() throws IOException {
        boolean flags = type.getPrimitiveTypeName() == BOOLEAN;
        Optional<BytesInput> numbers =
                plain || alwaysPlain.contains(column) ? Optional.empty() : dictionary.encode(values, entries - nulls);
        plain = numbers.isEmpty();
        BytesInput page = BytesInput.concat(
                levels(repetitions),
                levels(definitions),
                numbers.orElseGet(flags ? values::encodedAsBits : values::encoded));
        pages.add(new Page(
                entries,
                rows,
                Math.toIntExact(page.size()),
                memory.compress(page),
                PageBounds.of(type, values, nulls),
                plain ? Encoding.PLAIN : DICTIONARY));
        values.clear();
        entries = 0;
        nulls = 0;
        rows = 0;
    }

    private static BytesInput levels(@Nullable Runs levels) throws IOException {
        if (levels == null) {
            return BytesInput.empty();
        }
        BytesInput runs = levels.take();
        return BytesInput.concat(BytesInput.fromInt(Math.toIntExact(runs.size())), runs);
    }

    /** Writes the column's chunk of the row group, and starts the next. */
    void flush(ParquetFileWriter file) throws IOException {
        if (entries > 0) {
            endPage();
        }
        file.startColumn(column, pages.stream().mapToLong(Page::entries).sum(), memory.codec());
        if (dictionary.count() > 0) {
            BytesInput page = dictionary.page();
            file.writeDictionaryPage(
                    new DictionaryPage(memory.compress(page), (int) page.size(), dictionary.count(), DICTIONARY));
        }
        for (Page page : pages) {
            file.writeDataPage(
                    page.entries(),
                    page.plainBytes(),
                    page.bytes(),
                    page.bounds(),
                    page.rows(),
                    Encoding.RLE,
                    Encoding.RLE,
                    page.encoding());
        }
        file.endColumn();
        pages.clear();
        plain = false;
        values.shrinkBeyond(2 * dictionaryBytes);
        dictionary = new ChunkDictionary(type, dictionaryBytes);
    }
}
