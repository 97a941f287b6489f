package io.sluice.sinks.hive.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.core.parquet.ColumnPages;
import io.sluice.core.parquet.ParquetColumns;
import io.sluice.core.parquet.ParquetTypes;
import io.sluice.core.row.Row;
import io.sluice.sinks.hive.catalog.HiveColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Divides a table's rows among Parquet's leaf columns. */
final class Shredding implements ParquetColumns {
    private static final int JULIAN_DAY_OF_1970 = 2_440_588;

    private final Node[] nodes;
    private final MessageType message;
    private int leaves;

    /** A type, whose leaves are the columns from {@code first} up to {@code end}. */
    private record Node(HiveType type, int first, int end, List<Node> members) {}

    Shredding(List<HiveColumn> columns) {
        nodes = new Node[columns.size()];
        List<Type> fields = new ArrayList<>();
        for (int i = 0; i < nodes.length; i++) {
            nodes[i] = node(HiveType.parse(columns.get(i).type()).orElseThrow());
            fields.add(field(columns.get(i).name(), nodes[i].type(), Type.Repetition.OPTIONAL));
        }
        message = new MessageType("hive_schema", fields);
    }

    private Node node(HiveType type) {
        int first = leaves;
        List<Node> members = new ArrayList<>();
        type.members().forEach(member -> members.add(node(member.type())));
        leaves += type.isNested() ? 0 : 1;
        return new Node(type, first, leaves, members);
    }

    private static Type field(String name, HiveType type, Type.Repetition repetition) {
        Types.Builder<?, ? extends Type> field =
                switch (type.kind()) {
                    case BOOLEAN -> Types.primitive(PrimitiveTypeName.BOOLEAN, repetition);
                    case TINYINT, SMALLINT ->
                        Types.primitive(PrimitiveTypeName.INT32, repetition)
                                .as(LogicalTypeAnnotation.intType(
                                        type.kind() == HiveType.Kind.TINYINT ? Byte.SIZE : Short.SIZE, true));
                    case INT -> Types.primitive(PrimitiveTypeName.INT32, repetition);
                    case BIGINT -> Types.primitive(PrimitiveTypeName.INT64, repetition);
                    case FLOAT -> ParquetTypes.floating(PrimitiveTypeName.FLOAT, repetition);
                    case DOUBLE -> ParquetTypes.floating(PrimitiveTypeName.DOUBLE, repetition);
                    case DECIMAL ->
                        Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
                                .length(ParquetTypes.fixedLength(type.size()))
                                .as(LogicalTypeAnnotation.decimalType(type.scale(), type.size()));
                    case STRING, VARCHAR, CHAR ->
                        Types.primitive(PrimitiveTypeName.BINARY, repetition).as(LogicalTypeAnnotation.stringType());
                    case BINARY -> Types.primitive(PrimitiveTypeName.BINARY, repetition);
                    case DATE ->
                        Types.primitive(PrimitiveTypeName.INT32, repetition).as(LogicalTypeAnnotation.dateType());
                    case TIMESTAMP -> Types.primitive(PrimitiveTypeName.INT96, repetition);
                    case ARRAY ->
                        Types.optionalGroup()
                                .as(LogicalTypeAnnotation.listType())
                                .addField(Types.repeatedGroup()
                                        .addField(field("element", type.member(0), Type.Repetition.OPTIONAL))
                                        .named("list"));
                    case MAP ->
                        Types.optionalGroup()
                                .as(LogicalTypeAnnotation.mapType())
                                .addField(Types.repeatedGroup()
                                        .addField(field("key", type.member(0), Type.Repetition.REQUIRED))
                                        .addField(field("value", type.member(1), Type.Repetition.OPTIONAL))
                                        .named("key_value"));
                    case STRUCT ->
                        Types.optionalGroup()
                                .addFields(type.members().stream()
                                        .map(member -> field(member.name(), member.type(), Type.Repetition.OPTIONAL))
                                        .toArray(Type[]::new));
                };
        return field.named(name);
    }

    @Override
    public MessageType message() {
        return message;
    }

    /** Without them, Hive shifts timestamps by its own zone, and old dates by its own calendar. */
    @Override
    public Map<String, String> notes() {
        return Map.of(
                "writer.time.zone", "UTC", "writer.date.proleptic", "true", "writer.zone.conversion.legacy", "false");
    }

    @Override
    public long write(Row row, ColumnPages[] columns) {
        long bytes = 0;
        for (int i = 0; i < nodes.length; i++) {
            Node node = nodes[i];
            Object value = row.value(i);
            Object parts = value != null && node.type().isNested() ? HiveValues.fit(node.type(), value) : value;
            bytes += write(node, parts, columns, 0, 0, 0);
        }
        return bytes;
    }

    /**
     * @param defined the definition level of the value's parent
     * @param lists how many arrays and maps lie around the value
     */
    private static long write(
            Node node, @Nullable Object value, ColumnPages[] columns, int repeated, int defined, int lists) {
        if (value != null && !node.type().isNested()) {
            return leaf(node, value, columns[node.first()].add(repeated));
        }
        List<?> parts = value == null ? List.of() : (List<?>) value;
        if (parts.isEmpty()) {
            for (int leaf = node.first(); leaf < node.end(); leaf++) {
                columns[leaf].addNull(repeated, value == null ? defined : defined + 1);
            }
        }
        long bytes = 0;
        int width = node.members().size();
        for (int i = 0; i < parts.size(); i++) {
            Node member = node.members().get(i % width);
            if (node.type().kind() == HiveType.Kind.STRUCT) {
                bytes += write(member, parts.get(i), columns, repeated, defined + 1, lists);
            } else {
                // A map's key is required, and so adds no level of its own.
                boolean key = node.type().kind() == HiveType.Kind.MAP && i % width == 0;
                bytes += write(
                        member,
                        parts.get(i),
                        columns,
                        i < width ? repeated : lists + 1,
                        defined + (key ? 1 : 2),
                        lists + 1);
            }
        }
        return bytes;
    }

    private static int leaf(Node node, Object value, ColumnPages column) {
        switch (node.type().kind()) {
            case BOOLEAN -> column.writeBoolean((Boolean) value);
            case TINYINT, SMALLINT, INT -> column.writeInt(((Long) value).intValue());
            case BIGINT -> column.writeLong((Long) value);
            case FLOAT -> column.writeFloat(((Double) value).floatValue());
            case DOUBLE -> column.writeDouble((Double) value);
            case DATE -> column.writeInt((int) ((LocalDate) value).toEpochDay());
            case DECIMAL ->
                column.writeDecimal(((BigDecimal) value).setScale(node.type().scale(), RoundingMode.UNNECESSARY));
            case TIMESTAMP -> {
                LocalDateTime timestamp = (LocalDateTime) value;
                column.writeInt96(
                        timestamp.toLocalTime().toNanoOfDay(),
                        (int) timestamp.toLocalDate().toEpochDay() + JULIAN_DAY_OF_1970);
            }
            default -> {
                byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
                column.writeBytes(bytes);
                return Long.BYTES + bytes.length;
            }
        }
        return Long.BYTES;
    }
}
