package io.sluice.core.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.format.Compression;
import io.sluice.core.row.FieldType;
import io.sluice.core.row.Row;
import io.sluice.core.row.Schema;
import io.sluice.core.value.Conversion;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.Version;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetWriterTest {
    private static final List<FieldType> TYPES = Stream.of(
                    "bool",
                    "int",
                    "float",
                    "date",
                    "timestamp",
                    "bytes",
                    "string",
                    "decimal(18,2)",
                    "decimal(19,0)",
                    "decimal(38,10)")
            .map(spelling -> Conversion.parse(spelling).type())
            .toList();

    @Test
    void onlyAColumnThatOutgrewItsDictionaryGoesWithoutOne(@TempDir Path folder) throws IOException {
        FieldType text = FieldType.of(FieldType.Kind.TEXT);
        Schema schema = new Schema(List.of(new Schema.Field("few", text), new Schema.Field("many", text)), false);
        Path file = folder.resolve("two.parquet");
        List<Object> written = new ArrayList<>();
        try (OutputStream out = Files.newOutputStream(file)) {
            ParquetWriter writer = new ParquetWriter(schema, Compression.SNAPPY, out);
            for (int i = 1; i <= 26_000; i++) {
                Object[] values = {"kind " + i % 3, "value " + (i > 25_000 ? 0 : i)};
                written.add(List.of(values));
                writer.write(Row.ofValues("s", i, schema, values));
                if (i == 25_000) {
                    writer.flush();
                }
            }
            writer.finish();
        }
        ParquetReader reader = ParquetReader.of(file);
        assertThat(reader.blocks().get(1).getColumns())
                .map(column -> column.hasDictionaryPage())
                .containsExactly(true, false);
        List<Object> read = new ArrayList<>();
        reader.read(0, Long.MAX_VALUE, (values, bytes) -> read.add(Arrays.asList(values.clone())));
        assertThat(read).isEqualTo(written);
    }

    /** The library's own decoders and comparators are the judges. */
    @Test
    void valuesAndTheirBoundsComeBack(@TempDir Path folder) throws IOException {
        Random random = new Random(3);
        Schema schema = new Schema(
                IntStream.range(0, TYPES.size())
                        .mapToObj(i -> new Schema.Field("c" + i, TYPES.get(i)))
                        .toList(),
                false);
        for (int rows : new int[] {1, 2, 9, 700, 5_000, 50_000}) {
            Path file = folder.resolve(rows + ".parquet");
            List<Object[]> written = new ArrayList<>();
            int[] distinct = random.ints(TYPES.size(), 0, 4)
                    .map(power -> (int) Math.pow(150, power))
                    .toArray();
            int[] nulls = new int[TYPES.size()];
            try (OutputStream out = Files.newOutputStream(file)) {
                ParquetWriter writer =
                        new ParquetWriter(schema, rows % 2 == 0 ? Compression.SNAPPY : Compression.NONE, out);
                for (int row = 0; row < rows; row++) {
                    if (row % 23_000 == 0) {
                        Arrays.setAll(nulls, column -> random.nextInt(5));
                    }
                    Object[] values = new Object[TYPES.size()];
                    // Late values are all new, so that a dictionary fills up after its first page.
                    boolean late = row > 30_000;
                    Arrays.setAll(
                            values,
                            i -> random.nextInt(4) < nulls[i]
                                    ? null
                                    : value(
                                            TYPES.get(i),
                                            new SplittableRandom(
                                                    late ? random.nextLong() : random.nextInt(distinct[i]))));
                    written.add(values);
                    writer.write(Row.ofValues("s", row, schema, values));
                }
                writer.finish();
            }
            ParquetReader reader = ParquetReader.of(file);
            List<Object[]> read = new ArrayList<>();
            reader.read(0, Long.MAX_VALUE, (values, bytes) -> read.add(values.clone()));
            assertThat(read).hasSize(rows);
            assertThat(IntStream.range(0, rows).filter(row -> !Arrays.deepEquals(read.get(row), written.get(row))))
                    .isEmpty();
            for (BlockMetaData block : reader.blocks()) {
                assertBounds(reader, block);
            }
        }
    }

    private static void assertBounds(ParquetReader reader, BlockMetaData block) throws IOException {
        MessageType message = reader.message();
        var store = new ColumnReadStoreImpl(
                reader.pages(block),
                new DummyRecordConverter(message).getRootConverter(),
                message,
                Version.FULL_VERSION);
        for (int i = 0; i < TYPES.size(); i++) {
            ColumnReader column = store.getColumnReader(message.getColumns().get(i));
            Statistics<?> expected = Statistics.createStats(message.getType(i));
            for (long row = 0; row < block.getRowCount(); row++, column.consume()) {
                if (column.getCurrentDefinitionLevel() == 0) {
                    expected.incrementNumNulls();
                    continue;
                }
                switch (expected.type().getPrimitiveTypeName()) {
                    case BOOLEAN -> expected.updateStats(column.getBoolean());
                    case INT32 -> expected.updateStats(column.getInteger());
                    case INT64 -> expected.updateStats(column.getLong());
                    case DOUBLE -> expected.updateStats(column.getDouble());
                    default -> expected.updateStats(column.getBinary());
                }
            }
            Statistics<?> stored = block.getColumns().get(i).getStatistics();
            assertThat(stored).as("%s", TYPES.get(i)).hasToString(expected.toString());
        }
    }

    private static Object value(FieldType type, SplittableRandom random) {
        byte[] bytes = new byte[random.nextInt(30)];
        random.nextBytes(bytes);
        long number = random.nextLong() >> random.nextInt(64);
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case FLOAT -> number / 7.0 + 0.5;
            case DATE -> LocalDate.ofEpochDay(number % 100_000);
            case TIMESTAMP -> LocalDateTime.ofEpochSecond(number % 9_000_000_000L, 5000, ZoneOffset.UTC);
            case BYTES -> bytes;
            case TEXT -> new String(bytes, ISO_8859_1);
            case DECIMAL ->
                new BigDecimal(
                        BigInteger.valueOf(number)
                                .shiftLeft(random.nextInt(50))
                                .remainder(BigInteger.TEN.pow(type.precision())),
                        type.scale());
            default -> number;
        };
    }
}
