package io.sluice.functions.expression;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The patterns that mean the same to Java as to RE2. Only single characters repeat in them: Java recurses for each round
 * of a group, and the two differ on what an empty round captures.
 */
final class SharedSyntax {
    private static final int LONGEST = 300;
    /** Each choice may double the ways in which Java tries a match without reading a character. */
    private static final int MOST_CHOICES = 8;

    private static final String ESCAPE = "\\\\[dDwWsStnr\\p{Punct}]";
    private static final String MEMBER = "[^\\[\\]\\\\&^-]";
    private static final String SET = "\\[\\^?(?:" + MEMBER + "(?:-" + MEMBER + ")?|" + ESCAPE + ")++-?]";
    private static final String CHARACTER = "[^\\[\\]\\\\(){}|*+?^$]|" + ESCAPE + "|" + SET;
    private static final String REPEAT = "(?:[*+?]|\\{(?:0|[1-9]\\d*)(?:,(?:[1-9]\\d*)?)?})\\??";
    private static final Pattern TOKEN = Pattern.compile("(?<characters>(?:" + CHARACTER + ")(?:" + REPEAT + ")?)"
            + "|(?<named>\\(\\?P?<\\w+>)|(?<choice>\\||\\)\\?)|\\(\\?:|[()^$]");
    private static final Pattern ANY_ESCAPE = Pattern.compile("\\\\.");

    private SharedSyntax() {}

    /** Takes a pattern that RE2 has accepted. */
    static Optional<Pattern> inJava(String pattern) {
        if (pattern.length() > LONGEST || pattern.chars().anyMatch(unit -> Character.isSurrogate((char) unit))) {
            return Optional.empty();
        }
        StringBuilder java = new StringBuilder();
        Matcher token = TOKEN.matcher(pattern);
        int choices = 0;
        for (int at = 0; at < pattern.length(); at = token.end()) {
            if (!token.region(at, pattern.length()).lookingAt()
                    || (token.group("choice") != null && ++choices > MOST_CHOICES)) {
                return Optional.empty();
            }
            java.append(spelling(token));
        }
        return Optional.of(Pattern.compile(java.toString(), Pattern.UNIX_LINES));
    }

    /** Java's own end would match before a last line break too, and its spaces include the vertical tab. */
    private static String spelling(Matcher token) {
        if (token.group("characters") != null) {
            return ANY_ESCAPE.matcher(token.group()).replaceAll(escape -> switch (escape.group()) {
                case "\\s" -> "[\t\n\f\r ]";
                case "\\S" -> "[^\t\n\f\r ]";
                default -> "$0";
            });
        }
        return token.group("named") != null ? "(" : token.group().equals("$") ? "\\z" : token.group();
    }
}
