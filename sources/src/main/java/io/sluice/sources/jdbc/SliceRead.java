package io.sluice.sources.jdbc;

import static java.util.Objects.requireNonNull;

import io.sluice.core.BadRecordException;
import io.sluice.core.SluiceException;
import io.sluice.core.row.Event;
import io.sluice.core.row.Row;
import io.sluice.core.row.Schema;
import io.sluice.core.sql.Column;
import io.sluice.core.sql.Database;
import io.sluice.core.sql.Link;
import io.sluice.core.sql.Postgres;
import io.sluice.core.sql.Session;
import io.sluice.core.sql.Sqlite;
import io.sluice.core.value.Conversion;
import io.sluice.sources.split.SplitOutput;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/** Streams the rows of one slice. After a lost connection it goes on from the last of them, where they have an order. */
final class SliceRead {
    private static final int FIRST_FETCH = 8;
    private static final int MOST_FETCHED = 1024;
    private static final long FETCH_BYTES = 2 << 20;
    private static final int VALUE_BYTES = 16;
    /** A SQLite reader blocks writers, so it lets go after so many rows. */
    private static final int SQLITE_PAGE = 50_000;

    private final Relation relation;
    private final Link link;
    private final String action;
    private final SplitOutput<Slice> out;
    private final List<Column> selected;
    private final int[] orderPlaces;
    private final @Nullable Conversion[] conversions;
    private Cell[] cells = {};
    private Slice start;
    private long position;
    /** The order's values in the last row that was added, or null before the first. */
    private @Nullable Object @Nullable [] last;

    private volatile @Nullable Statement running;

    SliceRead(Relation relation, Link link, Database database, SplitOutput<Slice> out) {
        this.relation = relation;
        this.link = link;
        this.action = "read '%s' from %s".formatted(relation.name(), database);
        this.out = out;
        start = Slice.whole(relation, null);
        selected = new ArrayList<>(relation.columns());
        relation.order().stream().filter(column -> !selected.contains(column)).forEach(selected::add);
        orderPlaces = relation.order().stream().mapToInt(selected::indexOf).toArray();
        conversions = selected.stream()
                .map(column -> relation.types().get(column.name()))
                .map(spelling -> spelling == null ? null : Conversion.parse(spelling))
                .toArray(Conversion[]::new);
    }

    void first(int rows) {
        link.runOnce(action, session -> page(session, start, rows));
    }

    void all(Slice slice) {
        if (!slice.order().equals(relation.orderNames())) {
            throw new SluiceException(
                    "Cannot %s: its primary key has changed since the read began. Run with --reset.".formatted(action));
        }
        start = slice;
        position = slice.position();
        for (int attempt = 1; ; attempt++) {
            long before = position;
            try {
                Session session = link.session();
                int limit = session.dialect() instanceof Sqlite && orderPlaces.length > 0 ? SQLITE_PAGE : 0;
                page(session, rest().orElseThrow(), limit);
                if (limit == 0 || position - before < limit) {
                    return;
                }
                attempt = 0;
            } catch (SQLException e) {
                attempt = position > before ? 1 : attempt;
                link.recover(action, e, rest().isPresent() ? attempt : Integer.MAX_VALUE);
            }
        }
    }

    /** What is left to read, where that can be said. */
    private Optional<Slice> rest() {
        if (last == null) {
            return Optional.of(start);
        } else if (last.length == 0 || Arrays.asList(last).contains(null)) {
            return Optional.empty();
        }
        return Optional.of(start.from(
                Arrays.stream(last)
                        .map(value -> Conversion.text(requireNonNull(value)))
                        .toList(),
                position));
    }

    private Cell[] cells(Session session) throws SQLException {
        Cell[] made = new Cell[selected.size()];
        for (int i = 0; i < made.length; i++) {
            Cell cell = Cell.of(selected.get(i), session);
            made[i] = conversions[i] != null && session.dialect() instanceof Sqlite
                    ? new Cell(cell.expression(), SqliteValues.reader(session))
                    : cell;
        }
        return made;
    }

    private void page(Session session, Slice slice, int limit) throws SQLException {
        if (cells.length == 0) {
            cells = cells(session);
        }
        Selection selection = new Selection(relation, session).within(slice);
        String order = orderPlaces.length == 0
                ? ""
                : relation.order().stream().map(selection::name).collect(Collectors.joining(", ", " ORDER BY ", ""));
        PreparedStatement statement =
                selection.prepare(Arrays.stream(cells).map(Cell::expression).collect(Collectors.joining(", ")), order);
        running = statement;
        statement.setMaxRows(limit);
        boolean fetches = !(session.dialect() instanceof Sqlite);
        if (fetches) {
            statement.setFetchSize(
                    statement.getClass().getName().startsWith("com.mysql.") ? Integer.MIN_VALUE : FIRST_FETCH);
        }
        if (session.dialect() instanceof Postgres) {
            // Its driver streams only within a transaction, and asks for binary values only of a prepared statement.
            statement.unwrap(PGStatement.class).setPrepareThreshold(-1);
            session.transaction(() -> emit(statement.executeQuery(), fetches));
        } else {
            emit(statement.executeQuery(), fetches && statement.getFetchSize() > 0);
        }
        // After a failure the connection is closed instead: closing a MySQL statement reads all the rest first.
        running = null;
        statement.close();
    }

    private void emit(ResultSet rows, boolean fetches) throws SQLException {
        int fetch = FIRST_FETCH;
        int fetched = 0;
        long fetchedBytes = 0;
        while (rows.next()) {
            fetchedBytes += add(rows);
            if (fetches && ++fetched == fetch) {
                fetch = (int)
                        Math.max(1, Math.min(Math.min(MOST_FETCHED, 4L * fetch), FETCH_BYTES * fetched / fetchedBytes));
                rows.setFetchSize(fetch);
                fetched = 0;
                fetchedBytes = 0;
            }
        }
    }

    /** Returns roughly the row's size. */
    private int add(ResultSet row) throws SQLException {
        Schema schema = relation.stream().schema();
        @Nullable Object[] values = new Object[schema.fields().size()];
        @Nullable Object[] order = new Object[orderPlaces.length];
        Event.BadRecord bad = null;
        int bytes = VALUE_BYTES * cells.length;
        for (int i = 0; i < cells.length; i++) {
            try {
                Object value = cells[i].reader().read(row, i + 1);
                bytes += value instanceof String text
                        ? text.length()
                        : value instanceof byte[] binary ? binary.length : 0;
                for (int part = 0; part < orderPlaces.length; part++) {
                    if (orderPlaces[part] == i) {
                        order[part] = value;
                    }
                }
                Conversion conversion = conversions[i];
                if (i < values.length) {
                    values[i] = conversion == null ? value : conversion.apply(value, null);
                }
            } catch (BadRecordException e) {
                bad = new Event.BadRecord(
                        relation.name(),
                        "row " + (position + 1),
                        selected.get(i).name(),
                        e.reason(),
                        null);
            }
        }
        position++;
        last = order;
        if (out.add(bad != null ? bad : Row.ofValues(relation.name(), position, schema, values), bytes)) {
            (order.length == 0 ? Optional.of(start) : rest()).ifPresent(out::mark);
        }
        return bytes;
    }

    /** From another thread. */
    void cancel() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            // The read has ended by itself, or will with its connection.
        }
    }
}
