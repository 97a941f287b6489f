package io.sluice.core.parquet;

import io.sluice.core.format.Compression;
import io.sluice.core.row.Row;
import io.sluice.core.row.Schema;
import io.sluice.core.value.TypedRows;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes typed rows as one Parquet file. It leaves its stream open. */
public final class ParquetWriter {
    private static final long GROUP_BYTES = 32 << 20;
    private static final long TINY_GROUP_BYTES = 1 << 20;
    private static final int STATISTICS_BYTES = 64;
    private static final int MOST_DICTIONARY_BYTES = 1 << 20;
    /** For all columns together. In memory a dictionary takes several times its stored size. */
    private static final int DICTIONARY_BYTES = 4 << 20;

    /** How often pages are looked at, as one row adds little to each. */
    private static final int CHECK_BYTES = 32 << 10;

    private final Set<ColumnDescriptor> alwaysPlain = new HashSet<>();
    private final ParquetColumns layout;
    private final int leaves;
    private final MessageType message;
    private final Compression compression;
    private final ParquetFileWriter file;
    private @Nullable Group group;

    /** The row group that is still in memory. */
    private final class Group {
        final PageMemory memory = new PageMemory(compression);
        final ColumnPages[] columns = message.getColumns().stream()
                .map(column -> new ColumnPages(
                        column, memory, Math.min(MOST_DICTIONARY_BYTES, DICTIONARY_BYTES / leaves), alwaysPlain))
                .toArray(ColumnPages[]::new);
        long rows;
        long bytes;
        long checked;
    }

    /** For rows under this schema, whose values have passed {@link ParquetTypes#check}. */
    public ParquetWriter(Schema schema, Compression compression, OutputStream out) throws IOException {
        this(new FlatColumns(schema), compression, out);
    }

    public ParquetWriter(ParquetColumns layout, Compression compression, OutputStream out) throws IOException {
        this.layout = layout;
        message = layout.message();
        leaves = message.getColumns().size();
        this.compression = compression;
        file = new ParquetFileWriter(
                new Destination(out),
                message,
                ParquetFileWriter.Mode.CREATE,
                GROUP_BYTES,
                0,
                STATISTICS_BYTES,
                STATISTICS_BYTES,
                true);
        file.start();
    }

    public void write(Row row) throws IOException {
        Group open = group();
        endRow(open, layout.write(row, open.columns));
    }

    private Group group() {
        if (group == null) {
            group = new Group();
        }
        return group;
    }

    private void endRow(Group open, long bytes) throws IOException {
        open.rows++;
        open.bytes += bytes + 1;
        if (open.bytes >= GROUP_BYTES) {
            endGroup(open);
        } else if (open.bytes - open.checked >= CHECK_BYTES) {
            open.checked = open.bytes;
            for (ColumnPages column : open.columns) {
                column.endPageIfFull();
            }
        }
    }

    private void endGroup(Group open) throws IOException {
        file.startBlock(open.rows);
        for (ColumnPages column : open.columns) {
            column.flush(file);
        }
        file.endBlock();
        open.memory.reuse();
        open.rows = 0;
        open.bytes = 0;
        open.checked = 0;
    }

    /** Roughly how many bytes {@link #flush} would free. */
    public long buffered() {
        return group == null ? 0 : Math.max(group.bytes, group.memory.capacity()) + 4096L * leaves;
    }

    /** Ends the row group, and lets go of its memory. */
    public void flush() throws IOException {
        if (group != null && group.rows > 0) {
            endGroup(group);
        }
        group = null;
    }

    /** Adds another file's rows. Where its columns are the same, they are copied without being decoded. */
    public void append(Path other, Schema schema) throws IOException {
        ParquetReader reader = ParquetReader.of(other);
        if (!reader.message().getFields().equals(message.getFields())) {
            TypedRows rows = new TypedRows(schema, TypedRows.Undeclared.BY_VALUE);
            reader.read(
                    0,
                    Long.MAX_VALUE,
                    (values, bytes) -> write(rows.apply(Row.ofValues("", 0, reader.schema(), values))));
            return;
        }
        for (BlockMetaData block : reader.blocks()) {
            copy(other, block);
        }
    }

    /** Adds the rows of a file whose columns are among this one's, with the same types. Tiny row groups are joined. */
    public void merge(Path other) throws IOException {
        ParquetReader reader = ParquetReader.of(other);
        boolean same = reader.message().getFields().equals(message.getFields());
        for (BlockMetaData block : reader.blocks()) {
            if (same && block.getCompressedSize() >= TINY_GROUP_BYTES) {
                copy(other, block);
            } else {
                StoredColumns rows = new StoredColumns(reader.pages(block), reader.message(), message);
                for (long row = 0; row < block.getRowCount(); row++) {
                    Group open = group();
                    endRow(open, rows.copyRow(open.columns));
                }
            }
        }
    }

    private void copy(Path other, BlockMetaData block) throws IOException {
        flush();
        try (SeekableInputStream in = new LocalInputFile(other).newStream()) {
            file.startBlock(block.getRowCount());
            for (int i = 0; i < leaves; i++) {
                file.appendColumnChunk(
                        message.getColumns().get(i), in, block.getColumns().get(i), null, null, null);
            }
            file.endBlock();
        }
    }

    public void finish() throws IOException {
        flush();
        file.end(layout.notes());
    }

    private static final class Destination extends PositionOutputStream implements OutputFile {
        private final OutputStream out;
        private long position;

        Destination(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public PositionOutputStream create(long blockSize) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
