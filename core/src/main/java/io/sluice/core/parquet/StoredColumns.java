package io.sluice.core.parquet;

import java.util.List;
import org.apache.parquet.Version;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Copies a row group value by value, as it is stored, so that no type needs to be understood. */
final class StoredColumns {
    private final @Nullable ColumnReader[] readers;

    /** A column that is wanted and not stored is null. */
    StoredColumns(PageReadStore pages, MessageType stored, MessageType wanted) {
        var store = new ColumnReadStoreImpl(
                pages, new DummyRecordConverter(stored).getRootConverter(), stored, Version.FULL_VERSION);
        List<ColumnDescriptor> columns = wanted.getColumns();
        readers = new ColumnReader[columns.size()];
        for (int i = 0; i < readers.length; i++) {
            readers[i] = stored.containsPath(columns.get(i).getPath()) ? store.getColumnReader(columns.get(i)) : null;
        }
    }

    /** Returns roughly the row's size. */
    long copyRow(ColumnPages[] writers) {
        long bytes = 0;
        for (int i = 0; i < readers.length; i++) {
            ColumnReader reader = readers[i];
            if (reader == null) {
                writers[i].addNull(0, 0);
                continue;
            }
            do {
                bytes += copyValue(reader, writers[i]);
                reader.consume();
            } while (reader.getCurrentRepetitionLevel() > 0);
        }
        return bytes;
    }

    private static int copyValue(ColumnReader reader, ColumnPages writer) {
        int repetition = reader.getCurrentRepetitionLevel();
        int definition = reader.getCurrentDefinitionLevel();
        ColumnDescriptor column = reader.getDescriptor();
        if (definition < column.getMaxDefinitionLevel()) {
            writer.addNull(repetition, definition);
            return 0;
        }
        writer.add(repetition);
        switch (column.getPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> writer.writeBoolean(reader.getBoolean());
            case INT32 -> writer.writeInt(reader.getInteger());
            case INT64 -> writer.writeLong(reader.getLong());
            case FLOAT -> writer.writeFloat(reader.getFloat());
            case DOUBLE -> writer.writeDouble(reader.getDouble());
            case INT96, BINARY, FIXED_LEN_BYTE_ARRAY -> {
                Binary bytes = reader.getBinary();
                writer.writeBytes(bytes.getBytesUnsafe());
                return bytes.length();
            }
        }
        return Long.BYTES;
    }
}
