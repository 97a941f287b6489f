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

import io.sluice.core.row.FieldType;
import io.sluice.core.row.Schema;
import io.sluice.core.sql.Column;
import io.sluice.core.sql.Session;
import io.sluice.core.sql.Sqlite;
import io.sluice.core.sql.TableName;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.util.Reference;
import org.jspecify.annotations.Nullable;

/** SQLite. Times are text that its date functions read, and a decimal is a number wherever that is exact. */
record SqliteEngine() implements Engine {
    private static final int FLOAT_DIGITS = 15;
    private static final Pattern NUMBER = Pattern.compile("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?\\s*");
    private static final Pattern PLAIN_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");
    private static final Set<FieldType.Kind> TIMES = Set.of(DATE, TIME, TIMESTAMP, INSTANT);

    @Override
    public boolean takesName(String name) {
        return !name.isEmpty() && name.indexOf(0) < 0 && !fold(name).startsWith("sqlite_");
    }

    @Override
    public int mostColumns() {
        return 1999;
    }

    @Override
    public String declare(FieldType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case INTEGER -> "INTEGER";
            case DECIMAL ->
                type.precision() == 0
                        ? "DECIMAL_BLOB"
                        : (type.precision() <= FLOAT_DIGITS ? "DECIMAL(" : "DECIMAL_BLOB(") + type.precision() + ","
                                + type.scale() + ")";
            case FLOAT -> "REAL";
            case TEXT -> "TEXT";
            case BYTES -> "BLOB";
            case DATE -> "DATE";
            case TIME -> "TIME";
            case TIMESTAMP -> "DATETIME";
            case INSTANT -> "TIMESTAMPTZ";
            case JSON -> "JSON_TEXT";
        };
    }

    /** A column without a type takes any value, and times are often kept as numbers. */
    @Override
    public Column receiving(Column existing, FieldType field) {
        boolean number = field.kind() == INTEGER || field.kind() == FLOAT || field.kind() == DECIMAL;
        return existing.base().matches("|any")
                        || (number && TIMES.contains(existing.kind()))
                        || (field.kind() == BOOLEAN && existing.kind() == INTEGER)
                ? existing.as(field)
                : existing;
    }

    @Override
    public String declareStaged(Column column) {
        return "";
    }

    @Override
    public String declareNumber() {
        return "INTEGER PRIMARY KEY";
    }

    @Override
    public Fit fit(Column column) {
        boolean keepsText = Sqlite.keepsText(column);
        return switch (column.kind()) {
            case FLOAT -> Fit.rule("it is NaN, which SQLite stores as null", value -> !((Double) value).isNaN());
            case DECIMAL ->
                keepsText
                        ? Fit.ANY
                        : Fit.rule(
                                "it has more digits than a float",
                                value -> !(stored((BigDecimal) value) instanceof String));
            case TEXT, JSON ->
                keepsText
                        ? Fit.UNICODE
                        : Fit.UNICODE.and(Fit.rule(
                                "it is text that the column's type would turn into a number",
                                value -> !NUMBER.matcher((String) value).matches()
                                        || PLAIN_INTEGER.matcher((String) value).matches()));
            default -> Fit.ANY;
        };
    }

    @Override
    public Batch batch(Schema schema) {
        return new SqliteBatch(schema);
    }

    /** A long, a double, or where neither is exact, text. */
    static Object stored(BigDecimal decimal) {
        BigDecimal bare = decimal.stripTrailingZeros();
        int whole = bare.precision() - bare.scale();
        if (bare.scale() <= 0 && whole <= 19 && bare.toBigInteger().bitLength() < Long.SIZE) {
            return bare.longValue();
        }
        double real = bare.doubleValue();
        boolean exact = Math.abs(whole) < 300
                && (bare.precision() <= FLOAT_DIGITS || BigDecimal.valueOf(real).compareTo(bare) == 0);
        return exact ? (Object) real : decimal.toPlainString();
    }

    @Override
    public void start(Session session) {}

    @Override
    public void exclusively(Session session, String key, Session.Step step) throws SQLException {
        if (Notes.isOwnLock(key)) {
            step.run();
            return;
        }
        session.transaction(() -> {
            Notes.touch(session);
            step.run();
        });
    }

    @Override
    public List<Reference> references(Session session, @Nullable String schema) throws SQLException {
        return session.query("""
                SELECT t.name, k."table" FROM pragma_foreign_keys e, sqlite_schema t, pragma_foreign_key_list(t.name) k
                WHERE e.foreign_keys AND t.type = 'table'""", row -> new Reference(row.getString(1), row.getString(2)));
    }

    @Override
    public List<Map.Entry<String, String>> uniqueColumns(Session session, TableName table) throws SQLException {
        return session.query("""
                SELECT i.name, coalesce(c.name, '') FROM pragma_index_list(?) i, pragma_index_info(i.name) c
                WHERE i."unique" AND NOT i.partial""", row -> Map.entry(row.getString(1), row.getString(2)), table.name());
    }

    @Override
    public String delete(String table, String rows, Map<String, String> key) {
        return "DELETE FROM %s WHERE (%s) IN (SELECT %s FROM %s)"
                .formatted(table, String.join(", ", key.keySet()), String.join(", ", key.values()), rows);
    }
}
