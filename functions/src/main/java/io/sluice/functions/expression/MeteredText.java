package io.sluice.functions.expression;

/** Text that can be read only a few times over, which bounds the work of a matcher that backtracks. */
final class MeteredText implements CharSequence {
    private static final int READS_PER_CHARACTER = 32;

    private final String text;
    private long left;

    static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1;

        Spent() {
            super(null, null, false, false);
        }
    }

    MeteredText(String text) {
        this.text = text;
        left = READS_PER_CHARACTER * (text.length() + 1L);
    }

    @Override
    public char charAt(int index) {
        if (--left < 0) {
            throw new Spent();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
