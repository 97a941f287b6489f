package io.sluice.sinks.jdbc;

import io.sluice.core.row.FieldType;
import io.sluice.core.row.Row;
import io.sluice.core.row.Schema;
import io.sluice.core.sql.Session;
import io.sluice.core.value.Conversion;
import java.sql.SQLException;

/** Rows of one schema on their way into a stage table. */
interface Batch {
    static FieldType.Kind[] kinds(Schema schema) {
        return schema.fields().stream().map(field -> field.type().kind()).toArray(FieldType.Kind[]::new);
    }

    /** A date or time as SQL spells it. No driver shifts text into a zone. */
    static String timeText(Object time) {
        return Conversion.text(time).replace('T', ' ');
    }

    /** Returns roughly how many bytes of memory the row has added. */
    int add(long number, Row row);

    /**
     * Writes all the rows or none.
     *
     * @param columns the table's name, and in brackets the number's column and then the schema's
     */
    void send(Session session, String columns) throws SQLException;
}
