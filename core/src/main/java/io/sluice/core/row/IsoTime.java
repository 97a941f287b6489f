package io.sluice.core.row;

import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

/** ISO 8601 with seconds, and no zeros at a fraction's end. The formatter is slow, and most values do without it. */
public final class IsoTime {
    private IsoTime() {}

    public static String of(LocalDateTime timestamp) {
        return timestamp.toLocalDate() + "T" + of(timestamp.toLocalTime());
    }

    public static String of(LocalTime time) {
        return time.getNano() == 0 && time.getSecond() != 0
                ? time.toString()
                : DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
}
