package io.sluice.sinks.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.row.FieldType;
import io.sluice.core.row.Row;
import io.sluice.core.row.Schema;
import io.sluice.core.sql.Session;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ByteConverter;

/** A batch in the binary format of PostgreSQL's COPY, which spares both sides the spelling of numbers and times. */
final class CopyBatch implements Batch {
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
    private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;
    private static final int FIXED_BYTES = 16;

    private static final int NUMERIC_BASE = 10_000;
    private static final int NUMERIC_NEGATIVE = 0x4000;
    private static final int[] GROUP_FILLERS = {1, 1000, 100, 10};

    private final FieldType.Kind[] kinds;
    private final Chunks chunks = new Chunks();

    CopyBatch(Schema schema) {
        kinds = Batch.kinds(schema);
        chunks.room(HEADER.length).put(HEADER);
    }

    /** 1 for the values that stand for PostgreSQL's infinity, -1 for those of -infinity, and otherwise 0. */
    static int infinity(Object time) {
        if (time.equals(LocalDateTime.MAX) || time.equals(Instant.MAX) || time.equals(LocalDate.MAX)) {
            return 1;
        }
        return time.equals(LocalDateTime.MIN) || time.equals(Instant.MIN) || time.equals(LocalDate.MIN) ? -1 : 0;
    }

    @Override
    public int add(long number, Row row) {
        int start = chunks.size();
        chunks.room(FIXED_BYTES)
                .putShort((short) (kinds.length + 1))
                .putInt(Long.BYTES)
                .putLong(number);
        for (int i = 0; i < kinds.length; i++) {
            Object value = row.value(i);
            if (value == null) {
                chunks.room(FIXED_BYTES).putInt(-1);
            } else {
                put(kinds[i], value);
            }
        }
        return chunks.size() - start;
    }

    private void put(FieldType.Kind kind, Object value) {
        switch (kind) {
            case BOOLEAN -> chunks.room(FIXED_BYTES).putInt(1).put((byte) ((Boolean) value ? 1 : 0));
            case INTEGER -> putLong((Long) value);
            case DECIMAL -> putNumeric((BigDecimal) value);
            case FLOAT -> putLong(Double.doubleToRawLongBits((Double) value));
            case TEXT -> putBytes(((String) value).getBytes(UTF_8));
            case BYTES -> putBytes((byte[]) value);
            case JSON -> putBytes(("\1" + value).getBytes(UTF_8));
            case TIME -> putLong(((LocalTime) value).toNanoOfDay() / 1000);
            case DATE -> {
                long day = ((LocalDate) value).toEpochDay() - EPOCH_DAY;
                chunks.room(FIXED_BYTES).putInt(Integer.BYTES).putInt((int)
                        Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, day)));
            }
            case TIMESTAMP -> putTime(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case INSTANT -> putTime((Instant) value);
        }
    }

    /** Only the infinities get here from beyond the range, and its ends stand for them. */
    @SuppressWarnings("JavaInstantGetSecondsGetNano")
    private void putTime(Instant time) {
        long seconds = time.getEpochSecond() - EPOCH_SECOND;
        if (Math.abs(seconds) > Long.MAX_VALUE / 1_000_000) {
            putLong(seconds > 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
        } else {
            putLong(seconds * 1_000_000 + time.getNano() / 1000);
        }
    }

    /** Groups of four digits, on both sides of the point. The driver's way to them divides big integers. */
    private void putNumeric(BigDecimal number) {
        int scale = number.scale();
        if (scale < 0 || scale > 100 || number.precision() > 15) {
            putBytes(ByteConverter.numeric(number));
            return;
        }
        long rest = Math.abs(number.scaleByPowerOfTen(scale).longValue()) * GROUP_FILLERS[scale % 4];
        int groups = 0;
        for (long left = rest; left > 0; left /= NUMERIC_BASE) {
            groups++;
        }
        ByteBuffer to = chunks.room(2 * FIXED_BYTES)
                .putInt(Short.BYTES * (4 + groups))
                .putShort((short) groups)
                .putShort((short) (groups == 0 ? 0 : groups - 1 - (scale + 3) / 4))
                .putShort((short) (number.signum() < 0 ? NUMERIC_NEGATIVE : 0))
                .putShort((short) scale);
        int end = to.position() + Short.BYTES * groups;
        for (int at = end; rest > 0; rest /= NUMERIC_BASE) {
            at -= Short.BYTES;
            to.putShort(at, (short) (rest % NUMERIC_BASE));
        }
        to.position(end);
    }

    private void putLong(long value) {
        chunks.room(FIXED_BYTES).putInt(Long.BYTES).putLong(value);
    }

    private void putBytes(byte[] bytes) {
        chunks.room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    }

    @Override
    public void send(Session session, String columns) throws SQLException {
        CopyIn copy = session.connection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY " + columns + " FROM STDIN (FORMAT binary)");
        for (ByteBuffer chunk : chunks.all()) {
            copy.writeToCopy(chunk.array(), chunk.arrayOffset(), chunk.limit());
        }
        copy.writeToCopy(new byte[] {-1, -1}, 0, 2);
        copy.endCopy();
        chunks.release();
    }
}
