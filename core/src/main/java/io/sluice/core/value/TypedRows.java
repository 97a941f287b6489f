package io.sluice.core.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import io.sluice.core.BadRecordException;
import io.sluice.core.Json;
import io.sluice.core.row.FieldType;
import io.sluice.core.row.Row;
import io.sluice.core.row.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives one stream's rows, JSON or typed, as typed rows under one schema, for targets that are tables. The schema only
 * ever grows at its end, and is the same object until it does: compare {@link Row#schema()} by identity to see a new
 * field. A field that a row lacks is null. One thread uses an instance.
 */
public final class TypedRows {
    /** How a JSON field that the schema does not declare gets its type, which it then keeps. */
    public enum Undeclared {
        /** From its first value that is not null; any number makes a decimal without limits. */
        BY_VALUE,
        /** Text, which takes every value, from the first time that the field is named. */
        AS_TEXT
    }

    private final Undeclared undeclared;
    private final Map<String, Integer> places = new HashMap<>();
    private final List<Conversion> conversions = new ArrayList<>();
    private Schema schema;

    private @Nullable Schema incoming;
    private int[] incomingPlaces = new int[0];
    private boolean incomingFits;
    private boolean incomingInPlace;
    /** The names that the last JSON row had, in its order, and their places. */
    private @Nullable String[] lastNames = {};

    private int[] lastPlaces = {};

    /** Starts from the stream's schema, or from the target's where that exists already. */
    public TypedRows(Schema start, Undeclared undeclared) {
        this.undeclared = undeclared;
        this.schema = new Schema(start.fields(), false);
        start.fields().forEach(this::register);
    }

    public Schema schema() {
        return schema;
    }

    /** Adds the fields that are new, as from a schema change. The others keep their types. */
    public void declare(Schema other) {
        for (Schema.Field field : other.fields()) {
            if (!places.containsKey(field.name())) {
                grow(field);
            }
        }
    }

    /**
     * Returns the row under {@link #schema()}.
     *
     * @throws BadRecordException where a value does not fit its field; the schema is then as before, for a JSON row
     */
    public Row apply(Row row) {
        Schema given = row.schema();
        if (given == null) {
            @Nullable Object[] values = fromJson(row.json());
            return row.withValues(schema, values);
        }
        meet(given);
        return incomingInPlace && incomingPlaces.length == conversions.size()
                ? row.withSchema(schema)
                : row.withValues(schema, fromValues(row, given));
    }

    @SuppressWarnings("ReferenceEquality") // Rows share their schema, and comparing its fields for each would be slow.
    private void meet(Schema given) {
        if (given != incoming) {
            declare(given);
            incoming = given;
            incomingPlaces = given.names().stream()
                    .mapToInt(name -> requireNonNull(places.get(name)))
                    .toArray();
            incomingFits = IntStream.range(0, incomingPlaces.length)
                    .allMatch(i -> given.fields().get(i).equals(schema.fields().get(incomingPlaces[i])));
            incomingInPlace =
                    incomingFits && IntStream.range(0, incomingPlaces.length).allMatch(i -> incomingPlaces[i] == i);
        }
    }

    private @Nullable Object[] fromValues(Row row, Schema given) {
        @Nullable Object[] values = new Object[conversions.size()];
        for (int i = 0; i < incomingPlaces.length; i++) {
            int place = incomingPlaces[i];
            if (incomingFits) {
                values[place] = row.value(i);
            } else {
                Schema.Field field = given.fields().get(i);
                values[place] =
                        conversions.get(place).apply(row.value(i), field.type().kind(), field.name());
            }
        }
        return values;
    }

    private @Nullable Object[] fromJson(byte[] json) {
        @Nullable Object[] values = new Object[conversions.size()];
        if (lastNames.length < values.length) {
            lastNames = new String[values.length];
            lastPlaces = new int[values.length];
        }
        Map<String, @Nullable Object> unknown = new LinkedHashMap<>();
        String name = null;
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            parser.nextToken();
            for (int member = 0; (name = parser.nextFieldName()) != null; member++) {
                parser.nextToken();
                Object value = JsonValues.read(parser, json);
                int place = place(member, name);
                if (place >= 0) {
                    values[place] = conversions.get(place).apply(value, name);
                } else if (value != null || undeclared == Undeclared.AS_TEXT) {
                    unknown.put(name, value);
                }
            }
        } catch (BadRecordException e) {
            throw new BadRecordException(name, e.reason());
        } catch (IOException e) {
            throw new BadRecordException(name, "it is not valid JSON");
        }
        return unknown.isEmpty() ? values : withNewFields(values, unknown);
    }

    /** Negative for a name that the schema lacks. */
    @SuppressWarnings("ReferenceEquality") // The parser gives the same object for a name that it has met.
    private int place(int member, String name) {
        if (member < lastNames.length && lastNames[member] == name) {
            return lastPlaces[member];
        }
        int place = places.getOrDefault(name, -1);
        if (place >= 0 && member < lastNames.length) {
            lastNames[member] = name;
            lastPlaces[member] = place;
        }
        return place;
    }

    private @Nullable Object[] withNewFields(@Nullable Object[] known, Map<String, @Nullable Object> unknown) {
        @Nullable Object[] values = Arrays.copyOf(known, known.length + unknown.size());
        unknown.forEach((name, value) -> {
            FieldType.Kind kind =
                    value == null || undeclared == Undeclared.AS_TEXT ? FieldType.Kind.TEXT : Conversion.kindOf(value);
            grow(new Schema.Field(name, FieldType.of(kind == FieldType.Kind.INTEGER ? FieldType.Kind.DECIMAL : kind)));
            int place = conversions.size() - 1;
            values[place] = conversions.get(place).apply(value, name);
        });
        return values;
    }

    private void grow(Schema.Field field) {
        List<Schema.Field> fields = new ArrayList<>(schema.fields());
        fields.add(field);
        schema = new Schema(fields, false);
        register(field);
    }

    private void register(Schema.Field field) {
        places.put(field.name(), conversions.size());
        conversions.add(Conversion.to(field.type()));
    }
}
