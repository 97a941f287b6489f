package io.sluice.sinks.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.core.row.Row;
import io.sluice.core.value.Conversion;
import io.sluice.sinks.parts.LineEncoder;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Delimited text, quoted as RFC 4180 says. A null is an empty field, and empty text a quoted one. */
record CsvLines(Layout layout) implements LineEncoder.Lines {
    private static final Pattern FORMULA = Pattern.compile("(?s)(?![-+]?[0-9.,]+$)[-+=@\\t\\r].*");

    /** The header is a block of its own, so that it can be left out where files are joined. */
    LineEncoder encoder(List<String> names, OutputStream out) throws IOException {
        LineEncoder line = new LineEncoder(layout.compression(), out, this);
        if (layout.header() && !names.isEmpty()) {
            for (int i = 0; i < names.size(); i++) {
                field(i, names.get(i), line);
            }
            line.endLine();
            line.flush();
        }
        return line;
    }

    /** Most lines need no quotes, and one look at the whole line costs less than one at each field. */
    @Override
    public void write(Row row, LineEncoder line) {
        int fields = requireNonNull(row.schema()).fields().size();
        int start = line.position();
        for (int i = 0; i < fields; i++) {
            separate(i, line);
            bare(row.value(i), line);
        }
        if (line.marksFrom(start, layout.delimiter()) >= fields) {
            line.cut(start);
            for (int i = 0; i < fields; i++) {
                field(i, row.value(i), line);
            }
        }
    }

    void field(int index, @Nullable Object value, LineEncoder line) {
        separate(index, line);
        int start = line.position();
        bare(value, line);
        if (value != null && line.marksFrom(start, layout.delimiter()) > 0) {
            line.cut(start);
            line.write(('"' + text(value).replace("\"", "\"\"") + '"').getBytes(UTF_8));
        }
    }

    private void separate(int index, LineEncoder line) {
        if (index > 0) {
            line.write(layout.delimiter());
        }
    }

    /** Text that a reader would take for null, or trim, gets a quote before it, and so is written again with its own. */
    private void bare(@Nullable Object value, LineEncoder line) {
        if (value instanceof Long integer) {
            line.writeNumber(integer);
        } else if (value instanceof BigDecimal decimal) {
            line.writeNumber(decimal);
        } else if (value != null) {
            String text = text(value);
            if (text.isEmpty() || text.charAt(0) == ' ' || text.charAt(0) == '\uFEFF') {
                line.write('"');
            }
            line.write(text.getBytes(UTF_8));
        }
    }

    private String text(Object value) {
        String text = Conversion.text(value);
        return layout.escapeFormulas()
                        && value instanceof String
                        && FORMULA.matcher(text).matches()
                ? "'" + text
                : text;
    }
}
