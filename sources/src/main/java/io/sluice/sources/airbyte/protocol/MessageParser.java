package io.sluice.sources.airbyte.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.sluice.core.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses lines. A record's data is validated and skipped, and only the values of its key are read. */
public final class MessageParser {
    private static final String DELETED_AT = "_ab_cdc_deleted_at";
    private static final Pattern LIKE_A_RECORD = Pattern.compile("\"type\"\\s*:\\s*\"RECORD\"|\"record\"\\s*:\\s*\\{");
    private static final Pattern EMITTED_AT = Pattern.compile("\"emitted_at\"\\s*:\\s*[0-9.]+");
    private static final Message IGNORED = new Message.Ignored();

    private final StreamIndex streams;
    private StreamId lastId = new StreamId(null, "");
    private int lastStream;

    // What the current line has shown so far.
    private @Nullable String type;
    private @Nullable String name;
    private @Nullable String namespace;
    private int dataStart;
    private int dataEnd;
    private int keyedFor;
    private @Nullable String key;
    private boolean deleted;
    private int[] bounds = new int[64];
    private int boundCount;
    /** The top-level fields that count; empty for all. */
    private Set<String> counted = Set.of();

    public MessageParser(StreamIndex streams) {
        this.streams = streams;
        lastStream = streams.find(lastId.namespace(), lastId.name());
    }

    public Message parse(byte[] bytes, int start, int end) {
        type = null;
        name = null;
        namespace = null;
        dataStart = -1;
        try {
            try (JsonParser json = Json.FACTORY.createParser(bytes, start, end - start)) {
                JsonToken first = json.nextToken();
                if (first == null) {
                    return IGNORED;
                }
                if (first != JsonToken.START_OBJECT
                        || !readEnvelope(json)
                        || json.nextToken() != null
                        || type == null) {
                    return stray(bytes, start, end, "it is not one whole message");
                }
            }
            if (type.equals("RECORD") && (name == null || dataStart < 0)) {
                return stray(bytes, start, end, "it lacks a 'stream' name or a 'data' object");
            }
            return type.equals("RECORD")
                    ? record(bytes, start, requireNonNull(name))
                    : new Message.Other(type, Json.mapper().readTree(bytes, start, end - start));
        } catch (StreamConstraintsException e) {
            return stray(bytes, start, end, "it is nested more than " + Json.MAX_DEPTH + " levels deep");
        } catch (IOException e) {
            // Jackson's message quotes the text, which no scrub step has seen.
            String where = e instanceof JsonProcessingException failure && failure.getLocation() != null
                    ? " near byte " + failure.getLocation().getColumnNr()
                    : "";
            return stray(bytes, start, end, "it is not valid JSON" + where);
        }
    }

    private Message stray(byte[] bytes, int start, int end, String reason) {
        String line = new String(bytes, start, end - start, UTF_8);
        if (!LIKE_A_RECORD.matcher(line).find()) {
            return new Message.Text(line);
        }
        // The time of its sending would make each replay look new.
        return new Message.Broken(
                stream(), reason, EMITTED_AT.matcher(line).replaceAll("").getBytes(UTF_8));
    }

    /** The stream that the line has named so far. It is mostly that of the line before. */
    private int stream() {
        if (name == null) {
            return StreamIndex.NONE;
        } else if (!name.equals(lastId.name()) || !Objects.equals(namespace, lastId.namespace())) {
            lastId = new StreamId(namespace, name);
            lastStream = streams.find(namespace, name);
        }
        return lastStream;
    }

    private boolean readEnvelope(JsonParser json) throws IOException {
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            JsonToken value = json.nextToken();
            if (value == JsonToken.VALUE_STRING && field.equals("type")) {
                type = json.getText();
            } else if (value == JsonToken.START_OBJECT && field.equals("record")) {
                readRecord(json);
            } else {
                json.skipChildren();
            }
        }
        return json.currentToken() == JsonToken.END_OBJECT;
    }

    private void readRecord(JsonParser json) throws IOException {
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            JsonToken value = json.nextToken();
            if (value == JsonToken.START_OBJECT && field.equals("data")) {
                dataStart = (int) json.currentTokenLocation().getByteOffset();
                readData(json, stream());
                dataEnd = (int) json.currentTokenLocation().getByteOffset() + 1;
            } else if (value == JsonToken.VALUE_STRING && field.equals("stream")) {
                name = json.getText();
            } else if (value == JsonToken.VALUE_STRING && field.equals("namespace")) {
                namespace = json.getText();
            } else {
                json.skipChildren();
            }
        }
    }

    private void readData(JsonParser json, int stream) throws IOException {
        List<List<String>> paths =
                stream == StreamIndex.NONE ? List.of() : streams.get(stream).key();
        @Nullable String[] values = new String[paths.size()];
        deleted = false;
        boundCount = 0;
        // A field that the user left out, such as the cursor, still tells an incremental stream's records apart.
        counted = stream == StreamIndex.NONE || streams.get(stream).incremental()
                ? Set.of()
                : streams.get(stream).fields();
        readObject(json, paths, 0, values);
        keyedFor = stream;
        key = values.length == 1 ? values[0] : joined(values);
    }

    /** Enters only those objects that lie on the way to a field of the key. */
    private void readObject(JsonParser json, List<List<String>> paths, int depth, @Nullable String[] values)
            throws IOException {
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            if (depth == 0) {
                noteBound(json, counted.isEmpty() || counted.contains(field));
            }
            JsonToken value = json.nextToken();
            deleted |= depth == 0 && value != JsonToken.VALUE_NULL && field.equals(DELETED_AT);
            List<List<String>> deeper = null;
            for (int i = 0; i < values.length; i++) {
                List<String> path = paths.get(i);
                if (path.size() <= depth || !path.get(depth).equals(field)) {
                    continue;
                }
                if (path.size() == depth + 1) {
                    values[i] = value.isScalarValue() && value != JsonToken.VALUE_NULL ? json.getText() : null;
                } else if (value == JsonToken.START_OBJECT) {
                    deeper = deeper != null ? deeper : new ArrayList<>(Collections.nCopies(values.length, List.of()));
                    deeper.set(i, path);
                }
            }
            if (deeper == null) {
                json.skipChildren();
            } else {
                readObject(json, deeper, depth + 1, values);
            }
        }
        if (depth == 0) {
            noteBound(json, false);
        }
    }

    /** The current token ends the field before it, and starts one that counts or does not. */
    private void noteBound(JsonParser json, boolean counts) {
        int offset = (int) json.currentTokenLocation().getByteOffset();
        if (boundCount + 2 > bounds.length) {
            bounds = Arrays.copyOf(bounds, bounds.length * 2);
        }
        if (boundCount % 2 == 1) {
            bounds[boundCount++] = offset;
        }
        if (counts) {
            bounds[boundCount++] = offset;
        }
    }

    /** The bounds within the data, without the comma and the spaces after each field. */
    private int[] fields(byte[] data, int origin) {
        int[] fields = new int[boundCount];
        for (int i = 0; i < boundCount; i += 2) {
            int end = bounds[i + 1] - origin;
            while (data[end - 1] == ',' || (data[end - 1] >= 0 && data[end - 1] <= ' ')) {
                end--;
            }
            fields[i] = bounds[i] - origin;
            fields[i + 1] = end;
        }
        return fields;
    }

    private static @Nullable String joined(@Nullable String[] values) {
        StringBuilder key = new StringBuilder();
        for (String value : values) {
            if (value == null) {
                return null;
            }
            key.append(value.length()).append(':').append(value);
        }
        return values.length == 0 ? null : key.toString();
    }

    private Message record(byte[] bytes, int start, String streamName) throws IOException {
        int stream = stream();
        if (stream == StreamIndex.NONE) {
            return streams.isAmbiguous(namespace, streamName)
                    ? Message.Broken.ofUnknownStream(
                            "it lacks the namespace that says which '" + streamName + "' it belongs to")
                    : IGNORED;
        }
        byte[] data = Arrays.copyOfRange(bytes, start + dataStart, start + dataEnd);
        int origin = stream == keyedFor ? dataStart : 0;
        if (stream != keyedFor) {
            // The stream's name or namespace came after its data.
            try (JsonParser json = Json.FACTORY.createParser(data)) {
                json.nextToken();
                readData(json, stream);
            }
        }
        return new Message.Data(stream, data, fields(data, origin), key, deleted);
    }
}
