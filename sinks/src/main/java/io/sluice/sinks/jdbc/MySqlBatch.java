package io.sluice.sinks.jdbc;

import io.sluice.core.row.FieldType;
import io.sluice.core.row.Row;
import io.sluice.core.row.Schema;
import io.sluice.core.sql.Session;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch of one prepared INSERT, which the driver sends in bulk. */
final class MySqlBatch implements Batch {
    /** With the copy that the driver makes. */
    private static final int VALUE_BYTES = 80;

    private final FieldType.Kind[] kinds;
    private final List<@Nullable Object[]> rows = new ArrayList<>();

    MySqlBatch(Schema schema) {
        kinds = Batch.kinds(schema);
    }

    @Override
    public int add(long number, Row row) {
        @Nullable Object[] values = new Object[kinds.length + 1];
        values[0] = number;
        int bytes = VALUE_BYTES * values.length;
        for (int i = 0; i < kinds.length; i++) {
            Object value = row.value(i);
            bytes += value instanceof String text ? text.length() : value instanceof byte[] binary ? binary.length : 0;
            values[i + 1] = value == null ? null : parameter(kinds[i], value);
        }
        rows.add(values);
        return bytes;
    }

    private static Object parameter(FieldType.Kind kind, Object value) {
        return switch (kind) {
            case DATE, TIME, TIMESTAMP -> Batch.timeText(value);
            case INSTANT -> Batch.timeText(LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC));
            default -> value;
        };
    }

    @Override
    public void send(Session session, String columns) throws SQLException {
        String sql = "INSERT INTO " + columns + " VALUES (?" + ", ?".repeat(kinds.length) + ")";
        session.transaction(() -> {
            try (PreparedStatement insert = session.prepare(sql)) {
                for (@Nullable Object[] values : rows) {
                    for (int i = 0; i < values.length; i++) {
                        insert.setObject(i + 1, values[i]);
                    }
                    insert.addBatch();
                }
                insert.executeBatch();
            }
        });
    }
}
