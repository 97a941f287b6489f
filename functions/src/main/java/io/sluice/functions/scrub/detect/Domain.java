package io.sluice.functions.scrub.detect;

import static io.sluice.functions.scrub.detect.Finding.NONE;

import java.util.Arrays;

/** Finds where the part of an address after the at sign ends. */
final class Domain {
    /** Endings of files with an at sign in their name. None is a top-level domain, as zip, md and py are. */
    private static final long[] FILE_ENDINGS = Arrays.stream(
                    "png jpg jpeg gif svg webp avif ico bmp tif tiff pdf js mjs css json html txt yml yaml tgz gz tar jar patch service"
                            .split(" "))
            .mapToLong(Domain::pack)
            .toArray();

    private static final long PUNYCODE = pack("xn");
    private static final long LOCALHOST = pack("localhost");
    private static final int MAX_LITERAL_CHARACTERS = 52;

    private Domain() {}

    /** The end of the longest domain that starts at {@code start}, or {@link Finding#NONE}. */
    static int end(Cursor cursor, int start) {
        cursor.moveTo(start);
        if (cursor.skip("[")) {
            return literalEnd(cursor);
        }
        int end = NONE;
        int numbers = 0;
        boolean unspaced = false;
        for (int labels = 0; ; labels++) {
            Label label = Label.read(cursor, labels > 0);
            if (label.length == 0) {
                // Git ends an address so on a host that has no domain.
                return labels > 0 && label.stop == '(' && cursor.skip("none)") ? cursor.position() : end;
            } else if (label.script == Glyph.UNSPACED && !unspaced && end != NONE) {
                return end;
            } else if (labels == 2 && numbers == 2 && label.isPrerelease()) {
                return NONE;
            }
            if (labels > 0 ? label.mayEndDomain() : label.word == LOCALHOST && label.letters == label.length) {
                end = label.end;
            }
            if (label.stop != '.') {
                return end;
            }
            numbers += label.isNumber() ? 1 : 0;
            unspaced |= label.script == Glyph.UNSPACED;
        }
    }

    private static int literalEnd(Cursor cursor) {
        cursor.skip("ipv6:");
        int separators = 0;
        for (int i = 0; i < MAX_LITERAL_CHARACTERS; i++) {
            int character = cursor.next();
            if (character == '.' || character == ':') {
                separators++;
            } else if (Character.digit(character, 16) < 0) {
                return character == ']' && separators > 1 ? cursor.position() : NONE;
            }
        }
        return NONE;
    }

    /** Holds a short word in a number, so that looking it up allocates nothing. */
    private static long pack(String word) {
        return word.chars().asLongStream().reduce(0, Domain::append);
    }

    private static long append(long word, long letter) {
        return (word << 7) | letter | 0x20;
    }

    /** The text between two dots. Its leading letters are what could be a top-level domain. */
    private static final class Label {
        private int length;
        private int letters;
        private int digits;
        private int hyphens;
        private long word;
        private Glyph script = Glyph.OTHER;
        private int end;
        private int stop;

        static Label read(Cursor cursor, boolean dotted) {
            Label label = new Label();
            while (true) {
                int character = Glyph.fold(cursor.next());
                Glyph glyph = Glyph.of(character);
                boolean foreign = glyph.isLetter() && glyph != label.script && dotted && label.mayEndDomain();
                if (foreign || (glyph == Glyph.OTHER && character != '-' && character != '_')) {
                    label.stop = character;
                    return label;
                } else if (glyph != Glyph.INVISIBLE) {
                    label.add(character, glyph, cursor.position());
                }
            }
        }

        private void add(int character, Glyph glyph, int after) {
            if (letters == length && (glyph.isLetter() || glyph == Glyph.MARK)) {
                letters++;
                word = append(word, character);
                script = glyph == Glyph.MARK ? script : glyph;
                end = after;
            } else if (glyph == Glyph.OTHER) {
                hyphens++;
            } else {
                digits += glyph == Glyph.DIGIT ? 1 : 0;
                end = word == PUNYCODE ? after : end;
            }
            length++;
        }

        boolean mayEndDomain() {
            boolean file = false;
            for (long ending : FILE_ENDINGS) {
                file |= word == ending;
            }
            return letters > 1 && !file;
        }

        boolean isNumber() {
            return digits > 0 && length == digits + (word == 'v' ? 1 : 0);
        }

        /** As the "0-rc" of 1.0.0-rc.next. */
        boolean isPrerelease() {
            return letters == 0 && hyphens > 0;
        }
    }
}
