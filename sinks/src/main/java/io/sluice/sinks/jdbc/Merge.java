package io.sluice.sinks.jdbc;

import io.sluice.core.SluiceException;
import io.sluice.core.plan.WriteMode;
import io.sluice.core.row.FieldType;
import io.sluice.core.sql.Column;
import io.sluice.core.sql.Session;
import io.sluice.core.sql.Table;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Moves staged rows into a table, within a transaction. An upsert is in general an UPDATE and an INSERT: MySQL's own would
 * overwrite a row that another unique index matches, and PostgreSQL's needs a value for every NOT NULL column.
 */
record Merge(Session session, Site site, TablePlan plan, Table table) {
    private static final int ANALYZED_ROWS = 5000;
    private static final int SQLITE_CONSTRAINT = 19;

    /** Runs the step, and undoes it if it breaks a constraint. Returns whether it stands. */
    static boolean unlessRefused(Session session, Session.Step step) throws SQLException {
        Savepoint before = session.connection().setSavepoint();
        try {
            step.run();
            return true;
        } catch (SQLException e) {
            if (e.getSQLState() == null
                    ? e.getErrorCode() != SQLITE_CONSTRAINT
                    : !e.getSQLState().startsWith("23")) {
                throw e;
            }
            session.connection().rollback(before);
            return false;
        }
    }

    void apply(List<StagedRows> parts) throws SQLException {
        boolean replacing = plan.route().write() == WriteMode.REPLACE;
        // TRUNCATE would block readers, and show an empty table to a transaction that began before it.
        if (replacing && (!plan.referenced() || parts.isEmpty())) {
            session.update("DELETE FROM " + target());
        }
        for (StagedRows part : parts) {
            if (plan.key().isEmpty()) {
                insert(part, rows(part, part.condition()), "");
            } else if (part.deletes() > 0
                    || !session.texts("SELECT 1 FROM " + target() + " LIMIT 1").isEmpty()
                    || !unlessRefused(session, () -> insert(part, rows(part, part.condition()), ""))) {
                upsert(part);
            }
        }
        if (replacing && plan.referenced() && !parts.isEmpty()) {
            // Rows that stay are updated in place, so that no foreign key sees them go.
            session.update(site.engine().delete(target(), keysNotIn(parts), key()));
        }
    }

    /** By grouping, since MariaDB and SQLite would search the stage table anew for each row of a NOT EXISTS. */
    private String keysNotIn(List<StagedRows> parts) {
        String keys = names(plan.key());
        StringBuilder all =
                new StringBuilder("SELECT %s, 0 AS %s FROM %s".formatted(keys, StageTable.NUMBER, target()));
        for (StagedRows part : parts) {
            all.append(" UNION ALL SELECT %s, 1 FROM %s"
                    .formatted(String.join(", ", key().values()), rows(part, part.condition())));
        }
        return "(SELECT %1$s FROM (%2$s) AS u GROUP BY %1$s HAVING max(%3$s) = 0) AS s"
                .formatted(keys, all, StageTable.NUMBER);
    }

    private void upsert(StagedRows part) throws SQLException {
        Engine engine = site.engine();
        if (part.rows() > ANALYZED_ROWS) {
            engine.planLargeMerge(session, part.table());
        }
        String byKey = " FROM %s WHERE %s GROUP BY %s"
                .formatted(session.quote(part.table()), part.condition(), names(plan.key()));
        boolean repeats = !session.texts("SELECT 1" + byKey + " HAVING count(*) > 1 LIMIT 1")
                .isEmpty();
        String newest =
                repeats ? "%1$s IN (SELECT max(%1$s)%2$s)".formatted(StageTable.NUMBER, byKey) : part.condition();
        if (part.deletes() > 0) {
            session.update(
                    engine.delete(target(), rows(part, newest + " AND (" + StageTable.NUMBER + " & 1) = 1"), key()));
            newest += " AND (" + StageTable.NUMBER + " & 1) = 0";
        }
        Map<String, String> assignments = values(part);
        Optional<String> onConflict = hasWholeRows(assignments) ? engine.onConflict(session, table) : Optional.empty();
        if (onConflict.isPresent()) {
            insert(part, rows(part, newest), onConflict.orElseThrow());
            return;
        }
        table.columns().stream()
                .filter(column -> plan.key().contains(column.name()) || column.rule() == Column.Rule.IDENTITY)
                .forEach(column -> assignments.remove(session.quote(column.name())));
        long updated = assignments.isEmpty()
                ? 0
                : session.update(engine.update(target(), rows(part, newest), assignments, sameKey()));
        if (updated < part.rows() - part.deletes()) {
            insert(
                    part,
                    rows(part, newest),
                    " WHERE NOT EXISTS (SELECT 1 FROM " + target() + " AS t WHERE " + sameKey() + ")");
        }
    }

    /** Whether the rows go by the table's primary key, and leave no column to the database. */
    private boolean hasWholeRows(Map<String, String> values) {
        return Set.copyOf(plan.key()).equals(Set.copyOf(table.key()))
                && values.size() == table.columns().size()
                && table.columns().stream().noneMatch(column -> column.rule() == Column.Rule.IDENTITY);
    }

    private void insert(StagedRows part, String rows, String ending) throws SQLException {
        Map<String, String> values = values(part);
        session.update("INSERT INTO %s (%s)%s SELECT %s FROM %s%s"
                .formatted(
                        target(),
                        String.join(", ", values.keySet()),
                        site.engine().insertOptions(),
                        String.join(", ", values.values()),
                        rows,
                        ending));
    }

    /** The expression for each column that is written, by its quoted name. */
    private Map<String, String> values(StagedRows part) {
        Map<String, String> values = new LinkedHashMap<>();
        for (Column staged : part.stage().columns()) {
            Column column = column(staged.name());
            FieldType now = site.engine().receiving(column, staged.type()).type();
            boolean narrower = now.precision() > 0
                    && now.scale()
                            < (staged.type().precision() == 0
                                    ? staged.scale()
                                    : staged.type().scale());
            if (now.kind() != FieldType.Kind.TEXT && (now.kind() != staged.kind() || narrower)) {
                throw new SluiceException(
                        "Cannot commit '%s' to %s: rows were staged with '%s' as %s, and the column is now %s. Change it back, or run with --reset."
                                .formatted(
                                        plan.stream(),
                                        site.describe(table.name()),
                                        column.name(),
                                        staged.declared(),
                                        column.declared()));
            }
            if (column.rule() != Column.Rule.GENERATED) {
                values.put(session.quote(column.name()), value(column));
            }
        }
        return values;
    }

    private Map<String, String> key() {
        Map<String, String> key = new LinkedHashMap<>();
        plan.key().forEach(name -> key.put(session.quote(name), value(column(name))));
        return key;
    }

    private String sameKey() {
        return Engine.matching(key());
    }

    private String value(Column column) {
        return site.engine().value(column, "s." + session.quote(column.name()));
    }

    private Column column(String name) {
        return table.column(name)
                .orElseThrow(() -> new SluiceException("Cannot commit '%s' to %s: its column '%s' is gone."
                        .formatted(plan.stream(), site.describe(table.name()), name)));
    }

    private String rows(StagedRows part, String condition) {
        return "(SELECT * FROM " + session.quote(part.table()) + " WHERE " + condition + ") AS s";
    }

    private String names(List<String> columns) {
        return columns.stream().map(session::quote).collect(Collectors.joining(", "));
    }

    private String target() {
        return session.quote(table.name());
    }
}
