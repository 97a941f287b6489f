package io.sluice.core.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.sluice.core.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Writes rows as JSON. */
public final class RowJson {
    private static final byte[] DELETED = "\"_deleted\":true}".getBytes(UTF_8);

    private RowJson() {}

    /** The record for a target that cannot delete: the row's own fields, and for a delete {@code "_deleted":true}. */
    public static byte[] record(Row row) {
        byte[] json = row.json();
        if (row.change() != Row.Change.DELETE) {
            return json;
        }
        String text = new String(json, UTF_8).strip();
        String fields = text.substring(1, text.length() - 1).strip();
        ByteArrayOutputStream marked = new ByteArrayOutputStream();
        marked.writeBytes(("{" + fields + (fields.isEmpty() ? "" : ",")).getBytes(UTF_8));
        marked.writeBytes(DELETED);
        return marked.toByteArray();
    }

    /** The JSON object with only the named top-level fields. Their values keep their bytes. */
    public static byte[] keep(byte[] json, Set<String> fields) {
        return keepPaths(json, fields.stream().map(List::of).toList());
    }

    /** The JSON object with only the fields at the given paths, and the objects on the way to them. */
    public static byte[] keepPaths(byte[] json, List<List<String>> paths) {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            parser.nextToken();
            keepPaths(json, parser, paths, kept);
        } catch (IOException e) {
            throw new IllegalArgumentException("A row's JSON is not valid");
        }
        return kept.toByteArray();
    }

    private static void keepPaths(byte[] json, JsonParser parser, List<List<String>> paths, ByteArrayOutputStream kept)
            throws IOException {
        kept.write('{');
        int empty = kept.size();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            int start = (int) parser.currentTokenLocation().getByteOffset();
            boolean whole = false;
            List<List<String>> deeper = new ArrayList<>(0);
            for (List<String> path : paths) {
                if (path.get(0).equals(parser.currentName())) {
                    whole |= path.size() == 1;
                    deeper.add(path.subList(1, path.size()));
                }
            }
            boolean entered = parser.nextToken() == JsonToken.START_OBJECT && !whole && !deeper.isEmpty();
            if (!entered) {
                parser.skipChildren();
            }
            if (whole || entered) {
                parser.finishToken();
                if (kept.size() > empty) {
                    kept.write(',');
                }
                JsonLocation end = entered ? parser.currentTokenLocation() : parser.currentLocation();
                kept.write(json, start, (int) end.getByteOffset() - start);
            }
            if (entered) {
                keepPaths(json, parser, deeper, kept);
            }
        }
        kept.write('}');
    }

    static byte[] write(Row row) {
        List<Schema.Field> fields = requireNonNull(row.schema()).fields();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        try (JsonGenerator json = Json.FACTORY.createGenerator(bytes)) {
            json.writeStartObject();
            for (int i = 0; i < fields.size(); i++) {
                Schema.Field field = fields.get(i);
                Object value = row.value(i);
                json.writeFieldName(field.name());
                if (value == null) {
                    json.writeNull();
                } else {
                    write(json, field.type().kind(), value);
                }
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void write(JsonGenerator json, FieldType.Kind kind, Object value) throws IOException {
        switch (kind) {
            case BOOLEAN -> json.writeBoolean((Boolean) value);
            case INTEGER -> json.writeNumber((Long) value);
            case DECIMAL -> json.writeNumber(((BigDecimal) value).toPlainString());
            case FLOAT -> json.writeNumber((Double) value);
            case BYTES -> json.writeBinary((byte[]) value);
            case JSON -> json.writeRawValue(((String) value).replace('\n', ' ').replace('\r', ' '));
            case TIME -> json.writeString(IsoTime.of((LocalTime) value));
            case TIMESTAMP -> json.writeString(IsoTime.of((LocalDateTime) value));
            case TEXT, DATE, INSTANT -> json.writeString(value.toString());
        }
    }
}
