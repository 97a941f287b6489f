package io.sluice.core.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.FieldType;
import io.sluice.core.row.Row;
import io.sluice.core.row.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.apache.parquet.schema.MessageType;

/** A column for each field, as {@link ParquetTypes} has them. Values must have passed its check. */
final class FlatColumns implements ParquetColumns {
    private final FieldType[] types;
    private final MessageType message;

    FlatColumns(Schema schema) {
        types = schema.fields().stream()
                .map(field -> ParquetTypes.stored(field.type()))
                .toArray(FieldType[]::new);
        message = ParquetTypes.message(schema);
    }

    @Override
    public MessageType message() {
        return message;
    }

    @Override
    public long write(Row row, ColumnPages[] columns) {
        long bytes = 0;
        for (int i = 0; i < types.length; i++) {
            Object value = row.value(i);
            if (value == null) {
                columns[i].addNull(0, 0);
            } else {
                bytes += write(columns[i].add(0), i, value);
            }
        }
        return bytes;
    }

    /** Returns roughly the value's size. */
    private int write(ColumnPages column, int field, Object value) {
        switch (types[field].kind()) {
            case BOOLEAN -> column.writeBoolean((Boolean) value);
            case INTEGER -> column.writeLong((Long) value);
            case FLOAT -> column.writeDouble((Double) value);
            case DATE -> column.writeInt(ParquetTypes.days((LocalDate) value));
            case TIME, TIMESTAMP, INSTANT -> column.writeLong(ParquetTypes.micros(value));
            case DECIMAL -> column.writeDecimal(ParquetTypes.scaled((BigDecimal) value, types[field]));
            case TEXT, JSON, BYTES -> {
                byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
                column.writeBytes(bytes);
                return Long.BYTES + bytes.length;
            }
        }
        return Long.BYTES;
    }
}
