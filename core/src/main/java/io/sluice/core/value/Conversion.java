package io.sluice.core.value;

import io.sluice.core.BadRecordException;
import io.sluice.core.options.OptionException;
import io.sluice.core.row.FieldType;
import io.sluice.core.row.IsoTime;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into one type, exactly: a value that does not fit is a {@link BadRecordException}, never rounded or cut.
 * No result depends on the machine's zone or locale; a timestamp without a zone counts as UTC where it meets one with a
 * zone, and bytes are base64 as text. A conversion is immutable, and threads may share it.
 */
public final class Conversion {
    private final FieldType type;
    private final String typeName;
    private final boolean asked;
    private final char decimalMark;
    private final @Nullable TimeFormat timeFormat;

    private Conversion(FieldType type, boolean asked, char decimalMark, @Nullable TimeFormat timeFormat) {
        this.type = type;
        this.typeName = TypeSpelling.of(type);
        this.asked = asked;
        this.decimalMark = decimalMark;
        this.timeFormat = timeFormat;
    }

    /** To the type that a target has. Blank text is no number or date, and text into JSON becomes a JSON string. */
    public static Conversion to(FieldType type) {
        return new Conversion(type, false, NumberText.UNNAMED, null);
    }

    /**
     * To a type that a user spelt, such as {@code decimal(12,2)}. Blank text is a missing value for every type but
     * string, and {@code json} parses text. To send one to a job, send its spelling.
     *
     * @throws OptionException where the spelling is wrong
     */
    public static Conversion parse(String spelling) {
        return TypeSpelling.parse(spelling);
    }

    /**
     * As {@link #parse}, from the parts of a spelling.
     *
     * @param format a number's decimal mark, or the format of a date or time
     */
    public static Conversion asked(FieldType type, @Nullable String format) {
        TypeSpelling.check(type);
        if (format == null) {
            return new Conversion(type, true, NumberText.UNNAMED, null);
        }
        return switch (type.kind()) {
            case INTEGER, DECIMAL, FLOAT -> {
                if (!format.equals(".") && !format.equals(",")) {
                    throw new OptionException("a number's decimal mark is '.' or ',', and not '%s'.".formatted(format));
                }
                yield new Conversion(type, true, format.charAt(0), null);
            }
            case DATE, TIME, TIMESTAMP, INSTANT ->
                new Conversion(type, true, NumberText.UNNAMED, new TimeFormat(format, type.kind()));
            default -> throw new OptionException("the type %s takes no format.".formatted(TypeSpelling.of(type)));
        };
    }

    public FieldType type() {
        return type;
    }

    /** Converts a value of a typed row, whose kind tells JSON from text. */
    public @Nullable Object apply(@Nullable Object value, FieldType.Kind from, @Nullable String field) {
        if (from != FieldType.Kind.JSON || value == null) {
            return apply(value, field);
        }
        try {
            return type.kind() == FieldType.Kind.JSON && !asked
                    ? value
                    : apply(JsonValues.parse((String) value), field);
        } catch (BadRecordException e) {
            throw new BadRecordException(field, e.reason());
        }
    }

    /**
     * Returns the value in the class that the type's kind names.
     *
     * @param value of the class of any kind, where a {@link String} is text, or one of {@link JsonValues}
     * @param field for the exception
     */
    public @Nullable Object apply(@Nullable Object value, @Nullable String field) {
        if (value == null
                || (asked && type.kind() != FieldType.Kind.TEXT && value instanceof String text && text.isBlank())) {
            return null;
        }
        try {
            return switch (type.kind()) {
                case TEXT -> text(value);
                case INTEGER -> integer(value);
                case DECIMAL ->
                    Numbers.fit(
                            value instanceof String text
                                    ? NumberText.decimal(text, decimalMark)
                                    : Numbers.decimal(value),
                            type);
                case FLOAT -> real(value);
                case BOOLEAN -> flag(value);
                case BYTES -> bytes(value);
                case DATE -> date(value);
                case TIME -> time(value);
                case TIMESTAMP -> local(moment(value));
                case INSTANT -> instant(moment(value));
                case JSON -> JsonValues.write(asked && value instanceof String text ? JsonValues.parse(text) : value);
            };
        } catch (BadRecordException e) {
            throw new BadRecordException(field, e.reason());
        } catch (DateTimeException e) {
            throw new BadRecordException(field, "it is beyond the range of dates");
        }
    }

    /** The one spelling of a value as text, from which its own type reads it back. */
    public static String text(Object value) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof Double real) {
            return Numbers.text(real);
        } else if (value instanceof LocalDateTime timestamp) {
            return IsoTime.of(timestamp);
        } else if (value instanceof LocalTime time) {
            return IsoTime.of(time);
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return value.toString();
    }

    /** The kind that holds a value as it is. */
    public static FieldType.Kind kindOf(Object value) {
        if (value instanceof String) {
            return FieldType.Kind.TEXT;
        } else if (value instanceof Long) {
            return FieldType.Kind.INTEGER;
        } else if (value instanceof BigDecimal) {
            return FieldType.Kind.DECIMAL;
        } else if (value instanceof Double) {
            return FieldType.Kind.FLOAT;
        } else if (value instanceof Boolean) {
            return FieldType.Kind.BOOLEAN;
        } else if (value instanceof LocalDate) {
            return FieldType.Kind.DATE;
        } else if (value instanceof LocalTime) {
            return FieldType.Kind.TIME;
        } else if (value instanceof LocalDateTime) {
            return FieldType.Kind.TIMESTAMP;
        } else if (value instanceof Instant) {
            return FieldType.Kind.INSTANT;
        }
        return value instanceof byte[] ? FieldType.Kind.BYTES : FieldType.Kind.JSON;
    }

    /** Says what the value is, and what was wanted in its place. */
    public static BadRecordException mismatch(Object value, String wanted) {
        String found =
                switch (kindOf(value)) {
                    case TEXT -> "text";
                    case INTEGER, DECIMAL, FLOAT -> "a number";
                    case BOOLEAN -> "true or false";
                    case BYTES -> "bytes";
                    case DATE -> "a date";
                    case TIME -> "a time";
                    case TIMESTAMP, INSTANT -> "a timestamp";
                    case JSON -> "an object or an array";
                };
        return new BadRecordException(null, "it is " + found + ", not " + wanted);
    }

    private Object integer(Object value) {
        if (value instanceof String text) {
            return NumberText.integer(text, decimalMark);
        }
        return value instanceof Long ? value : Numbers.integer(Numbers.decimal(value));
    }

    private Object real(Object value) {
        if (value instanceof String text) {
            return NumberText.real(text, decimalMark);
        }
        return value instanceof Double ? value : Numbers.real(Numbers.decimal(value));
    }

    private static Object flag(Object value) {
        if (value instanceof Boolean) {
            return value;
        }
        return switch (text(value).strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1", "1.0" -> true;
            case "false", "f", "no", "n", "off", "0", "0.0" -> false;
            default -> throw new BadRecordException(null, "it is not true or false, yes or no, 1 or 0");
        };
    }

    private static Object bytes(Object value) {
        if (value instanceof byte[]) {
            return value;
        } else if (value instanceof String text) {
            try {
                return Base64.getDecoder().decode(text);
            } catch (IllegalArgumentException e) {
                throw new BadRecordException(null, "it is not base64");
            }
        }
        throw mismatch(value, "bytes");
    }

    private Object moment(Object value) {
        if (value instanceof String text && timeFormat == null) {
            return TimeText.moment(text, typeName);
        } else if (value instanceof String || value instanceof Number) {
            if (timeFormat == null) {
                throw TimeText.unitless(typeName);
            }
            return timeFormat.read(value);
        }
        return value;
    }

    private LocalDate date(Object value) {
        Object moment = moment(value);
        if (moment instanceof LocalDate date) {
            return date;
        }
        LocalDateTime local = moment instanceof OffsetDateTime zoned ? zoned.toLocalDateTime() : local(moment);
        if (!local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new BadRecordException(
                    null, "it has a time of day, which a date cannot hold; use timestamp, or date_of to drop the time");
        }
        return local.toLocalDate();
    }

    private Object time(Object value) {
        Object time = value;
        if (timeFormat != null) {
            time = moment(value);
        } else if (value instanceof String text) {
            time = TimeText.time(text);
        }
        if (time instanceof LocalTime) {
            return time;
        }
        throw mismatch(value, "a time");
    }

    private LocalDateTime local(Object moment) {
        if (moment instanceof LocalDateTime local) {
            return local;
        } else if (moment instanceof LocalDate date) {
            return date.atStartOfDay();
        } else if (asked
                && moment instanceof OffsetDateTime zoned
                && zoned.getOffset().getTotalSeconds() != 0) {
            throw new BadRecordException(
                    null, "it has an offset from UTC, which a timestamp cannot hold; use timestamptz");
        }
        Instant instant = instant(moment);
        return LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC);
    }

    private Instant instant(Object moment) {
        if (moment instanceof Instant instant) {
            return instant;
        } else if (moment instanceof OffsetDateTime zoned) {
            return zoned.toInstant();
        } else if (moment instanceof LocalDateTime || moment instanceof LocalDate) {
            return local(moment).toInstant(ZoneOffset.UTC);
        }
        throw mismatch(moment, "a date or a timestamp");
    }
}
