package io.sluice.core.parquet;

import io.sluice.core.row.Row;
import java.util.Map;
import org.apache.parquet.schema.MessageType;

/** The columns of a Parquet file, and how a row is divided among them. */
public interface ParquetColumns {
    MessageType message();

    /** Gives each of the message's leaves its share of the row, and returns roughly the row's size. */
    long write(Row row, ColumnPages[] columns);

    /** For the file's footer. */
    default Map<String, String> notes() {
        return Map.of();
    }
}
