package io.sluice.functions.scrub.detect;

import static io.sluice.functions.scrub.detect.Finding.NONE;

/** Finds where the part of an address before the at sign starts. */
final class LocalPart {
    private static final int MAX_QUOTED_BYTES = 256;

    private LocalPart() {}

    /** The start, no earlier than {@code floor}, or {@link Finding#NONE}. */
    static int start(byte[] text, Cursor cursor, int floor, int at) {
        if (at > floor && text[at - 1] == '"') {
            return quotedStart(text, cursor, floor, at - 1);
        }
        int from = at;
        while (from > floor && (isPlain(text[from - 1]) || text[from - 1] == '.')) {
            from--;
        }
        if (from < at && text[from] != '.' && (from == floor || !mayBelong(text[from - 1]))) {
            return from;
        }
        // Escapes can only be read forwards, so back up to a byte that is part of none.
        while (from > floor && mayBelong(text[from - 1])) {
            from--;
        }
        cursor.moveTo(from);
        return lastWordStart(text, cursor, at);
    }

    private static int lastWordStart(byte[] text, Cursor cursor, int at) {
        // In a URL's query an ampersand ends a value, unless it is encoded once more than the query's own signs.
        int queryWidth = "=?".indexOf(Ascii.at(text, cursor.position() - 1)) >= 0 ? 1 : 0;
        int start = NONE;
        Glyph script = Glyph.OTHER;
        boolean touching = false;
        while (cursor.position() < at) {
            int position = cursor.position();
            int character = Glyph.fold(cursor.next());
            Glyph glyph = Glyph.of(character);
            if (glyph.isLetterOrDigit()) {
                if (start == NONE
                        || (script == Glyph.UNSPACED
                                ? glyph != script
                                : script == Glyph.SPACED && glyph == Glyph.LATIN && touching)) {
                    start = position;
                    script = Glyph.OTHER;
                }
                // A look-alike Cyrillic letter does not split a Latin name.
                if (glyph.isLetter() && !(script == Glyph.LATIN && glyph == Glyph.SPACED)) {
                    script = glyph;
                }
                touching = true;
            } else if (glyph == Glyph.OTHER) {
                touching = false;
                boolean inName =
                        switch (character) {
                            case '&' ->
                                start != NONE && (queryWidth == 0 || (queryWidth == 1 && text[position] == '%'));
                            case '=' -> endsWithDomain(text, at);
                            default -> joins(character) || skipsTag(character, cursor);
                        };
                if (character == '_' && start == NONE) {
                    start = position;
                } else if (!inName) {
                    if (character != '&') {
                        queryWidth = character == '=' || character == '?' ? cursor.position() - position : 0;
                    }
                    start = NONE;
                    script = Glyph.OTHER;
                }
            }
        }
        return start;
    }

    /** The standard allows more, such as = and /, but those far more often end what stands before an address. */
    private static boolean joins(int character) {
        return switch (character) {
            case '.', '_', '-', '+', '%', '\'', '!', '$', '*', '^', '~' -> true;
            default -> false;
        };
    }

    /** Mailing lists put a subscriber's address into their own: bounce-bob=example.com@lists.example.org. */
    private static boolean endsWithDomain(byte[] text, int at) {
        return Ascii.endsWith(text, at, ".com") || Ascii.endsWith(text, at, ".org") || Ascii.endsWith(text, at, ".net");
    }

    /** GitHub marks the addresses of apps with [bot], and Microsoft those of guests with #EXT#. */
    private static boolean skipsTag(int character, Cursor cursor) {
        return (character == '[' && cursor.skip("bot]")) || (character == '#' && cursor.skip("ext#"));
    }

    private static boolean isPlain(byte value) {
        return value >= 0 && Glyph.of(value) != Glyph.OTHER;
    }

    private static boolean mayBelong(byte value) {
        return value < 0
                || isPlain(value)
                || joins(value)
                || value == '\\'
                || value == '#'
                || value == '&'
                || value == '='
                || value == '['
                || value == ']';
    }

    private static int quotedStart(byte[] text, Cursor cursor, int floor, int close) {
        for (int open = close - 1; open >= Math.max(floor, close - MAX_QUOTED_BYTES); open--) {
            if (text[open] == '"') {
                int escapes = backslashesBefore(text, floor, open);
                cursor.moveTo(open + 1);
                // No letter or digit follows the end of a JSON string, so the gap between two is never taken for a
                // name.
                boolean name = Glyph.of(cursor.next()).isLetterOrDigit();
                return name && escapes == backslashesBefore(text, floor, close) ? open - escapes : NONE;
            }
        }
        return NONE;
    }

    private static int backslashesBefore(byte[] text, int floor, int index) {
        int start = index;
        while (start > floor && text[start - 1] == '\\') {
            start--;
        }
        return index - start;
    }
}
