package io.sluice.sinks.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.FieldType;
import io.sluice.core.row.Row;
import io.sluice.core.row.Schema;
import io.sluice.core.sql.Session;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A batch for SQLite's stage file, which is UTF-8. Each call into its library is dear, so a statement takes many rows. */
final class SqliteBatch implements Batch {
    private static final int STATEMENT_VALUES = 500;
    private static final byte NULL = 0;
    private static final byte WHOLE = 1;
    private static final byte REAL = 2;
    private static final byte BINARY = 3;
    private static final byte DIGITS = 4;

    private final FieldType.Kind[] kinds;
    private final Chunks chunks = new Chunks();
    private int rows;

    SqliteBatch(Schema schema) {
        kinds = Batch.kinds(schema);
    }

    @Override
    public int add(long number, Row row) {
        int start = chunks.size();
        putNumber(number);
        for (int i = 0; i < kinds.length; i++) {
            Object value = row.value(i);
            if (value == null) {
                chunks.room(1).put(NULL);
            } else {
                put(kinds[i], value);
            }
        }
        rows++;
        return chunks.size() - start;
    }

    private void put(FieldType.Kind kind, Object value) {
        switch (kind) {
            case BOOLEAN -> putNumber((Boolean) value ? 1L : 0L);
            case INTEGER, FLOAT -> putNumber(value);
            case DECIMAL -> putNumber(SqliteEngine.stored((BigDecimal) value));
            case BYTES -> putBytes(BINARY, (byte[]) value);
            case TEXT, JSON -> putBytes(BINARY, ((String) value).getBytes(UTF_8));
            case DATE, TIME, TIMESTAMP -> put(FieldType.Kind.TEXT, Batch.timeText(value));
            // An offset sorts before a fraction's point, where a Z would sort after it.
            case INSTANT -> put(FieldType.Kind.TEXT, Batch.timeText(value).replace("Z", "+00:00"));
        }
    }

    private void putNumber(Object number) {
        if (number instanceof Long whole) {
            chunks.room(1 + Long.BYTES).put(WHOLE).putLong(whole);
        } else if (number instanceof Double real) {
            chunks.room(1 + Double.BYTES).put(REAL).putDouble(real);
        } else {
            putBytes(DIGITS, ((String) number).getBytes(UTF_8));
        }
    }

    private void putBytes(byte tag, byte[] bytes) {
        chunks.room(1 + Integer.BYTES + bytes.length)
                .put(tag)
                .putInt(bytes.length)
                .put(bytes);
    }

    @Override
    public void send(Session session, String columns) throws SQLException {
        session.transaction(() -> {
            Values values = new Values(chunks.all().iterator());
            int together = Math.max(1, STATEMENT_VALUES / (kinds.length + 1));
            insert(session, columns, values, together, rows / together);
            insert(session, columns, values, 1, rows % together);
        });
        chunks.release();
    }

    private void insert(Session session, String columns, Values values, int together, int times) throws SQLException {
        if (times == 0) {
            return;
        }
        String row = Arrays.stream(kinds).map(SqliteBatch::mark).collect(Collectors.joining(", ", "(?, ", ")"));
        // A failure ends the transaction anyway. To undo the one statement, SQLite would copy each page that it
        // changes.
        String sql =
                "INSERT OR FAIL INTO " + columns + " VALUES " + String.join(", ", Collections.nCopies(together, row));
        try (PreparedStatement insert = session.prepare(sql)) {
            for (int done = 0; done < times; done++) {
                for (int place = 1; place <= together * (kinds.length + 1); place++) {
                    insert.setObject(place, values.next());
                }
                insert.executeUpdate();
            }
        }
    }

    /** Text goes as its bytes, which the driver hands over without a copy of its own. */
    private static String mark(FieldType.Kind kind) {
        return switch (kind) {
            case BOOLEAN, INTEGER, FLOAT, DECIMAL, BYTES -> "?";
            case TEXT, JSON, DATE, TIME, TIMESTAMP, INSTANT -> "CAST(? AS TEXT)";
        };
    }

    private static final class Values {
        private final Iterator<ByteBuffer> chunks;
        private ByteBuffer chunk;

        Values(Iterator<ByteBuffer> chunks) {
            this.chunks = chunks;
            chunk = chunks.next();
        }

        @Nullable
        Object next() {
            while (!chunk.hasRemaining()) {
                chunk = chunks.next();
            }
            return switch (chunk.get()) {
                case WHOLE -> chunk.getLong();
                case REAL -> chunk.getDouble();
                case BINARY -> bytes();
                case DIGITS -> new String(bytes(), UTF_8);
                default -> null;
            };
        }

        private byte[] bytes() {
            byte[] bytes = new byte[chunk.getInt()];
            chunk.get(bytes);
            return bytes;
        }
    }
}
