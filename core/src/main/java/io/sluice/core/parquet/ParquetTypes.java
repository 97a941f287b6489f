package io.sluice.core.parquet;

import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;

import io.sluice.core.BadRecordException;
import io.sluice.core.row.FieldType;
import io.sluice.core.row.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** How fields are stored in Parquet. Every column is optional, and times have microseconds, which all engines read. */
public final class ParquetTypes {
    private static final FieldType UNLIMITED_DECIMAL = new FieldType(FieldType.Kind.DECIMAL, 38, 18);
    static final int LONG_DIGITS = 18;
    private static final long MICROS_PER_SECOND = 1_000_000;

    private ParquetTypes() {}

    /** Parquet has no decimal without limits, so that one gets the widest that engines read. */
    public static FieldType stored(FieldType type) {
        if (type.kind() != FieldType.Kind.DECIMAL) {
            return type;
        }
        int scale = Math.max(0, type.scale());
        return type.precision() == 0
                ? UNLIMITED_DECIMAL
                : new FieldType(type.kind(), Math.max(scale, type.precision() + scale - type.scale()), scale);
    }

    /** Throws a {@link BadRecordException} for a value that its column would not hold exactly. */
    public static void check(Schema.Field field, Object value) {
        try {
            switch (field.type().kind()) {
                case DECIMAL -> scaled((BigDecimal) value, stored(field.type()));
                case DATE -> days((LocalDate) value);
                case TIME, TIMESTAMP, INSTANT -> micros(value);
                default -> {}
            }
        } catch (BadRecordException e) {
            throw new BadRecordException(field.name(), e.reason());
        } catch (ArithmeticException e) {
            throw new BadRecordException(field.name(), "it is beyond the range of Parquet's dates");
        }
    }

    static BigDecimal scaled(BigDecimal value, FieldType type) {
        BigDecimal fitted = value.scale() == type.scale() ? value : value.stripTrailingZeros();
        if (fitted.scale() > type.scale()
                || (fitted.signum() != 0
                        && (long) fitted.precision() - fitted.scale() > type.precision() - type.scale())) {
            throw new BadRecordException(
                    null,
                    "it does not fit Parquet's decimal(%d,%d); convert the field to another decimal, to float or to string"
                            .formatted(type.precision(), type.scale()));
        }
        return fitted.setScale(type.scale(), RoundingMode.UNNECESSARY);
    }

    /** Hive cannot read a column in the newer sort order that the library would give it. */
    public static Types.PrimitiveBuilder<? extends Type> floating(PrimitiveTypeName width, Type.Repetition repetition) {
        return Types.primitive(width, repetition).columnOrder(ColumnOrder.typeDefined());
    }

    /** The bytes that a decimal of so many digits takes. */
    public static int fixedLength(int precision) {
        return BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1;
    }

    static int days(LocalDate date) {
        return Math.toIntExact(date.toEpochDay());
    }

    static long micros(Object value) {
        Instant instant = value instanceof LocalTime time
                ? Instant.ofEpochSecond(0, time.toNanoOfDay())
                : value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
        if (instant.getNano() % 1000 != 0) {
            throw new BadRecordException(
                    null,
                    "it is finer than the microseconds that Sluice writes to Parquet; convert the field to string");
        }
        return Math.addExact(Math.multiplyExact(instant.getEpochSecond(), MICROS_PER_SECOND), instant.getNano() / 1000);
    }

    static MessageType message(Schema schema) {
        return new MessageType(
                "row", schema.fields().stream().map(ParquetTypes::column).toList());
    }

    private static Type column(Schema.Field field) {
        FieldType type = stored(field.type());
        Types.PrimitiveBuilder<? extends Type> column =
                switch (type.kind()) {
                    case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
                    case INTEGER -> Types.optional(PrimitiveTypeName.INT64);
                    case FLOAT -> floating(PrimitiveTypeName.DOUBLE, Type.Repetition.OPTIONAL);
                    case BYTES -> Types.optional(PrimitiveTypeName.BINARY);
                    case TEXT -> Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
                    case JSON -> Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.jsonType());
                    case DATE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
                    case TIME ->
                        Types.optional(PrimitiveTypeName.INT64).as(LogicalTypeAnnotation.timeType(false, MICROS));
                    case TIMESTAMP, INSTANT ->
                        Types.optional(PrimitiveTypeName.INT64)
                                .as(LogicalTypeAnnotation.timestampType(type.kind() == FieldType.Kind.INSTANT, MICROS));
                    case DECIMAL ->
                        (type.precision() <= LONG_DIGITS
                                        ? Types.optional(PrimitiveTypeName.INT64)
                                        : Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                                                .length(fixedLength(type.precision())))
                                .as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()));
                };
        return column.named(field.name());
    }
}
