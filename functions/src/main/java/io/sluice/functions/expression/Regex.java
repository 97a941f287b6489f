package io.sluice.functions.expression;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.sluice.core.options.OptionException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression in RE2's syntax, whose time is linear in the text whatever the pattern. Java's own matcher is
 * several times as fast as RE2's until it backtracks, so it gets a few steps for each character first.
 */
public final class Regex implements Serializable {
    private static final long serialVersionUID = 1;
    /** Beyond text and groups of one digit, the libraries read a replacement differently. */
    private static final Pattern ODD_REPLACEMENT = Pattern.compile("\\\\|\\$\\d\\d|\\$\\D|\\$$");

    private final Pattern linear;
    private final java.util.regex.@Nullable Pattern quick;

    private Regex(Pattern linear) {
        this.linear = linear;
        quick = SharedSyntax.inJava(linear.pattern()).orElse(null);
    }

    /** The place is the path to the option in the file. */
    public static Regex compile(String pattern, String... place) {
        try {
            return new Regex(Pattern.compile(pattern));
        } catch (PatternSyntaxException e) {
            throw new OptionException(
                    "'%s' is not a regular expression: %s.".formatted(pattern, e.getDescription()), place);
        }
    }

    public int groupCount() {
        return linear.groupCount();
    }

    public List<String> groupNames() {
        return linear.namedGroups().entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    public boolean isIn(String text) {
        return run(
                text,
                (pattern, metered) -> pattern.matcher(metered).find(),
                () -> linear.matcher(text).find());
    }

    /** The first match and then its groups; nothing without a match. */
    public List<@Nullable String> groups(String text) {
        return run(
                text,
                (pattern, metered) -> {
                    java.util.regex.Matcher matcher = pattern.matcher(metered);
                    return matcher.find() ? groups(matcher::group) : List.of();
                },
                () -> {
                    Matcher matcher = linear.matcher(text);
                    return matcher.find() ? groups(matcher::group) : List.of();
                });
    }

    private List<@Nullable String> groups(IntFunction<@Nullable String> group) {
        List<@Nullable String> groups = new ArrayList<>(groupCount() + 1);
        for (int i = 0; i <= groupCount(); i++) {
            groups.add(group.apply(i));
        }
        return groups;
    }

    /** At most so many pieces, of which the last has all the rest. The pattern matches no empty text. */
    public List<@Nullable String> split(String text, int most) {
        return Arrays.<@Nullable String>asList(
                run(text, (pattern, metered) -> pattern.split(metered, most), () -> linear.split(text, most)));
    }

    /** Which matches are replaced. */
    public enum Reach {
        FIRST,
        ALL
    }

    public interface Replacer extends Serializable {
        String apply(String text);
    }

    /** The place is the path to the replacement in the file. */
    public Replacer replacer(String replacement, Reach reach, String... place) {
        try {
            Pattern.compile("(?:" + linear.pattern() + ")|").matcher("").replaceAll(replacement);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new OptionException("'%s' names a group that the pattern lacks.".formatted(replacement), place);
        }
        Replacer slow = text -> reach == Reach.ALL
                ? linear.matcher(text).replaceAll(replacement)
                : linear.matcher(text).replaceFirst(replacement);
        return ODD_REPLACEMENT.matcher(replacement).find()
                ? slow
                : text -> run(
                        text,
                        (pattern, metered) -> reach == Reach.ALL
                                ? pattern.matcher(metered).replaceAll(replacement)
                                : pattern.matcher(metered).replaceFirst(replacement),
                        () -> slow.apply(text));
    }

    private <T> T run(String text, BiFunction<java.util.regex.Pattern, CharSequence, T> first, Supplier<T> otherwise) {
        // The libraries step over a surrogate pair differently.
        if (quick != null && text.codePointCount(0, text.length()) == text.length()) {
            try {
                return first.apply(quick, new MeteredText(text));
            } catch (MeteredText.Spent e) {
                return otherwise.get();
            }
        }
        return otherwise.get();
    }
}
