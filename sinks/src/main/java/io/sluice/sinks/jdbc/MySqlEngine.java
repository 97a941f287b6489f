package io.sluice.sinks.jdbc;

import static io.sluice.core.row.FieldType.Kind.BOOLEAN;
import static io.sluice.core.row.FieldType.Kind.BYTES;
import static io.sluice.core.row.FieldType.Kind.DATE;
import static io.sluice.core.row.FieldType.Kind.DECIMAL;
import static io.sluice.core.row.FieldType.Kind.FLOAT;
import static io.sluice.core.row.FieldType.Kind.INSTANT;
import static io.sluice.core.row.FieldType.Kind.INTEGER;
import static io.sluice.core.row.FieldType.Kind.JSON;
import static io.sluice.core.row.FieldType.Kind.TEXT;
import static io.sluice.core.row.FieldType.Kind.TIME;
import static io.sluice.core.row.FieldType.Kind.TIMESTAMP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.sluice.core.Names;
import io.sluice.core.row.FieldType;
import io.sluice.core.row.Schema;
import io.sluice.core.sql.Column;
import io.sluice.core.sql.MySql;
import io.sluice.core.sql.Session;
import io.sluice.core.sql.TableName;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.util.Reference;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB. New tables compare text exactly, so that the keys 'a', 'A' and 'a ' stay three. */
record MySqlEngine() implements Engine {
    private static final int KEY_CHARACTERS = 768;
    private static final int LOCK_SECONDS = 3600;
    private static final Map<String, Integer> BITS = Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32);
    private static final Map<String, Integer> BYTE_LIMITS = Map.of(
            "tinytext",
            255,
            "text",
            65_535,
            "mediumtext",
            16_777_215,
            "tinyblob",
            255,
            "blob",
            65_535,
            "mediumblob",
            16_777_215);
    private static final Fit FINITE = Fit.rule("it is not a finite number", value -> Double.isFinite((Double) value));
    private static final Fit YEARS = Fit.years(1, 9999);

    @Override
    public boolean takesName(String name) {
        return name.length() <= 64
                && name.matches("[\\x01-\\ud7ff\\ue000-\\uffff]+")
                && !Character.isWhitespace(name.charAt(name.length() - 1));
    }

    @Override
    public int mostColumns() {
        return 1016;
    }

    @Override
    public String declare(FieldType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "TINYINT(1) COMMENT '" + MySql.FLAG + "'";
            case INTEGER -> "BIGINT";
            case DECIMAL ->
                type.precision() == 0 || type.precision() > 65 || type.scale() > 30
                        ? "DECIMAL(65," + (type.precision() == 0 ? 30 : Math.min(30, type.scale())) + ")"
                        : "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case FLOAT -> "DOUBLE";
            case TEXT -> "LONGTEXT";
            case BYTES -> "LONGBLOB";
            case DATE -> "DATE";
            case TIME -> "TIME(6)";
            case TIMESTAMP -> "DATETIME(6)";
            case INSTANT -> "DATETIME(6) COMMENT '" + MySql.UTC + "'";
            case JSON -> "JSON";
        };
    }

    @Override
    public Column column(String name, FieldType type, int keyParts) {
        if (keyParts == 0 || (type.kind() != TEXT && type.kind() != JSON && type.kind() != BYTES)) {
            return Engine.super.column(name, type, keyParts);
        }
        String base = type.kind() == BYTES ? "varbinary" : "varchar";
        return Column.of(
                name,
                type.kind() == JSON ? FieldType.of(TEXT) : type,
                base,
                base + "(" + KEY_CHARACTERS / keyParts + ")",
                Column.Rule.NULLABLE);
    }

    @Override
    public Column receiving(Column existing, FieldType field) {
        return existing.kind() == INTEGER && field.kind() == BOOLEAN ? existing.as(BOOLEAN) : existing;
    }

    @Override
    public String declareStaged(Column column) {
        return column.kind() == JSON ? "LONGTEXT" : declare(column.type());
    }

    /** Each of the two runs the comment that is meant for it; MariaDB passes over MySQL's versions from 5.7 on. */
    @Override
    public String tableOptions() {
        return " ENGINE = InnoDB CHARACTER SET utf8mb4 /*M!100202 COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */";
    }

    @Override
    public Fit fit(Column column) {
        String base = column.base();
        boolean unsigned = column.declared().contains("unsigned");
        return switch (column.kind()) {
            case INTEGER -> {
                Integer bits = BITS.get(base);
                if (bits == null) {
                    yield base.equals("year") ? Fit.between(1901, 2155) : Fit.ANY;
                }
                yield unsigned
                        ? Fit.between(0, (1L << bits) - 1)
                        : Fit.between(-(1L << (bits - 1)), (1L << (bits - 1)) - 1);
            }
            case DECIMAL ->
                Fit.digits(column.size().orElse(20) - column.scale(), column.scale())
                        .and(Fit.rule(
                                "it is out of the unsigned range",
                                value -> !unsigned
                                        || (((BigDecimal) value).signum() >= 0
                                                && (!base.equals("bigint")
                                                        || ((BigDecimal) value)
                                                                        .toBigInteger()
                                                                        .bitLength()
                                                                <= 64))));
            case FLOAT -> {
                Fit real = base.equals("float") ? FINITE.and(Fit.SINGLE) : FINITE;
                Fit digits = Fit.digits(column.size().orElse(0) - column.scale(), column.scale());
                yield column.size().isEmpty()
                        ? real
                        : real.and(value -> {
                            digits.apply(BigDecimal.valueOf((Double) value));
                            return value;
                        });
            }
            case TEXT, JSON -> Fit.UNICODE.and(length(column)).and(characterSet(column));
            case BYTES -> {
                int most = base.endsWith("binary")
                        ? column.size().orElse(1)
                        : BYTE_LIMITS.getOrDefault(base, Integer.MAX_VALUE);
                yield base.equals("binary")
                        ? Fit.rule("it is not %d bytes long".formatted(most), value -> ((byte[]) value).length == most)
                        : Fit.rule(
                                "it has more than %d bytes".formatted(most), value -> ((byte[]) value).length <= most);
            }
            case DATE -> YEARS;
            case TIME -> Fit.fraction(column.size().orElse(0));
            case TIMESTAMP, INSTANT ->
                Fit.fraction(column.size().orElse(0))
                        .and(
                                base.equals("timestamp")
                                        ? Fit.rule("it is not between 1970 and January 2038", value -> {
                                            long second = ((Instant) value).getEpochSecond();
                                            return second > 0 && second <= Integer.MAX_VALUE;
                                        })
                                        : YEARS);
            case BOOLEAN -> Fit.ANY;
        };
    }

    private static Fit length(Column column) {
        Integer bytes = BYTE_LIMITS.get(column.base());
        if (!column.labels().isEmpty()) {
            return Fit.labels(column.labels());
        } else if (bytes != null) {
            boolean wide = requireNonNullElse(column.collation(), "utf8").startsWith("utf8");
            return Fit.rule("it has more than %d bytes".formatted(bytes), value -> {
                String text = (String) value;
                return text.length() <= bytes / 3 || (wide ? text.getBytes(UTF_8).length : text.length()) <= bytes;
            });
        }
        return column.base().endsWith("char") ? Fit.characters(column.size().orElse(1)) : Fit.ANY;
    }

    private static Fit characterSet(Column column) {
        String name = requireNonNullElse(column.collation(), "").replaceFirst("_.*", "");
        String reason = "it has a character that " + name + " lacks";
        return switch (name) {
            case "utf8", "utf8mb3" ->
                Fit.rule(reason, value -> ((String) value).codePoints().allMatch(Character::isBmpCodePoint));
            case "latin1", "ascii" -> {
                CharsetEncoder encoder = Charset.forName(name.equals("ascii") ? "US-ASCII" : "windows-1252")
                        .newEncoder();
                yield Fit.rule(reason, value -> encoder.canEncode((String) value));
            }
            default -> Fit.ANY;
        };
    }

    /** In the column's own collation, a comparison can use its index. A conversion of the set would hide a misfit. */
    @Override
    public String value(Column column, String staged) {
        String collation = requireNonNullElse(column.collation(), "");
        return collation.matches("(utf8|latin1_|ascii_)\\w+")
                ? "CONVERT(%s USING %s) COLLATE %s".formatted(staged, collation.replaceFirst("_.*", ""), collation)
                : staged;
    }

    @Override
    public Batch batch(Schema schema) {
        return new MySqlBatch(schema);
    }

    @Override
    public void start(Session session) throws SQLException {
        Engine.super.start(session);
        session.execute(
                "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION', max_sort_length = 4096 /*M! , innodb_strict_mode = 0 */");
    }

    @Override
    public void exclusively(Session session, String key, Session.Step step) throws SQLException {
        String lock = "sluice-" + Names.digest(session.connection().getCatalog() + key);
        if (!"1"
                .equals(session.texts("SELECT GET_LOCK(?, ?)", lock, LOCK_SECONDS)
                        .get(0))) {
            throw new SQLException("another session has held Sluice's lock for an hour", "55000");
        }
        try {
            step.run();
        } finally {
            if (!session.connection().isClosed()) {
                session.texts("SELECT RELEASE_LOCK(?)", lock);
            }
        }
    }

    @Override
    public List<Reference> references(Session session, @Nullable String schema) throws SQLException {
        return session.query("""
                SELECT IF(constraint_schema = unique_constraint_schema, table_name, ''), referenced_table_name
                FROM information_schema.referential_constraints
                WHERE unique_constraint_schema = COALESCE(?, DATABASE())""", row -> new Reference(row.getString(1), row.getString(2)), schema);
    }

    @Override
    public List<Map.Entry<String, String>> uniqueColumns(Session session, TableName table) throws SQLException {
        return session.query(
                """
                SELECT index_name, COALESCE(column_name, '') FROM information_schema.statistics
                WHERE table_schema = ? AND table_name = ? AND non_unique = 0""", row -> Map.entry(row.getString(1), row.getString(2)), MySql.schema(session, table), table.name());
    }

    @Override
    public Optional<String> refusal(Session session, TableName table) throws SQLException {
        return session.texts("""
                        SELECT t.engine FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine
                        WHERE table_schema = ? AND table_name = ? AND e.transactions <> 'YES'""", MySql.schema(session, table), table.name()).stream()
                .map(engine -> "its engine, " + engine
                        + ", has no transactions, so a crash could double rows. Change it to InnoDB.")
                .findFirst();
    }

    @Override
    public String update(String table, String rows, Map<String, String> assignments, String condition) {
        return "UPDATE %s STRAIGHT_JOIN %s AS t ON %s SET %s"
                .formatted(
                        rows,
                        table,
                        condition,
                        assignments.entrySet().stream()
                                .map(set -> "t." + set.getKey() + " = " + set.getValue())
                                .collect(Collectors.joining(", ")));
    }

    @Override
    public String delete(String table, String rows, Map<String, String> key) {
        return "DELETE t FROM " + rows + " STRAIGHT_JOIN " + table + " AS t ON " + Engine.matching(key);
    }
}
