package io.sluice.functions.expression;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.sluice.core.options.OptionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RegexTest {
    private static final List<String> SYNTAX = List.of(
            "a",
            "b",
            "a",
            "1",
            " ",
            "-",
            ",",
            "é",
            ".",
            "\\d",
            "\\D",
            "\\w",
            "\\W",
            "\\s",
            "\\S",
            "\\.",
            "\\-",
            "\\\\",
            "\\$",
            "\\n",
            "\\b",
            "[ab]",
            "[^a]",
            "[a-c1]",
            "[^\\s]",
            "[\\S,]",
            "[^\\S1]",
            "[\\w-]",
            "[\\s-]",
            "[^\\d\\s-]",
            "[,-.\\]]",
            "\\_",
            "[a&&b]",
            "[[:alpha:]]",
            "[",
            "[",
            "]",
            "]",
            "*",
            "+",
            "?",
            "*?",
            "+?",
            "{2}",
            "{1,2}",
            "a{0}",
            "{01}",
            "{1,}?",
            "{",
            "}",
            "(",
            "(",
            ")",
            ")",
            ")",
            ")?",
            "(?:",
            "(?P<n>",
            "(?i)",
            "(a)",
            "(a*)",
            "(b|)",
            "(\\w+)",
            "(.*?)",
            "|",
            "^",
            "$",
            "&",
            "#",
            "\uD83D\uDE00");
    private static final List<String> TEXT = List.of(
            "a",
            "a",
            "b",
            "c",
            "A",
            "1",
            " ",
            "\n",
            "\r",
            "\u000B",
            "\u0085",
            "\u00A0",
            "-",
            ",",
            ".",
            "$",
            "\\",
            "&",
            "é",
            "\u0663",
            "_",
            "[",
            "\uD83D\uDE00",
            "\uD83D",
            "\uDE00");
    private static final List<String> REPLACEMENTS = List.of("", "x", "<$0>", "$1$0", "$10", "$", "\\$1", "$x");

    private static String some(List<String> parts, int most, Random random) {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(most + 1); left > 0; left--) {
            text.append(parts.get(random.nextInt(parts.size())));
        }
        return text.toString();
    }

    @Test
    void everyAnswerIsThatOfRe2() {
        Random random = new Random(Long.getLong("seed", 11));
        int shared = 0;
        for (int round = 0; round < Integer.getInteger("rounds", 30_000); round++) {
            String pattern = some(SYNTAX, 6, random);
            Pattern expected;
            try {
                expected = Pattern.compile(pattern);
            } catch (PatternSyntaxException refused) {
                continue;
            }
            shared += SharedSyntax.inJava(pattern).isPresent() ? 1 : 0;
            Regex regex = Regex.compile(pattern);
            for (int i = 0; i < 6; i++) {
                String text = some(TEXT, 7, random);
                compareMatches(regex, expected, text);
                compareReplacements(regex, expected, text, some(REPLACEMENTS, 1, random));
            }
        }
        assertThat(shared).isGreaterThan(5000);
    }

    private static void compareMatches(Regex regex, Pattern expected, String text) {
        Matcher matcher = expected.matcher(text);
        List<String> groups = new ArrayList<>();
        boolean found = matcher.find();
        for (int group = 0; found && group <= matcher.groupCount(); group++) {
            groups.add(matcher.group(group));
        }
        assertThat(regex.isIn(text)).as("/%s/ in '%s'", expected, text).isEqualTo(found);
        assertThat(regex.groups(text)).as("/%s/ in '%s'", expected, text).isEqualTo(groups);
        if (!expected.matches("")) {
            assertThat(regex.split(text, 3))
                    .as("/%s/ in '%s'", expected, text)
                    .containsExactly(expected.split(text, 3));
        }
    }

    private static void compareReplacements(Regex regex, Pattern expected, String text, String replacement) {
        Regex.Replacer all;
        try {
            all = regex.replacer(replacement, Regex.Reach.ALL);
        } catch (OptionException lacksGroup) {
            return;
        }
        assertThat(List.of(
                        all.apply(text),
                        regex.replacer(replacement, Regex.Reach.FIRST).apply(text)))
                .as("/%s/ by '%s' in '%s'", expected, replacement, text)
                .containsExactly(
                        expected.matcher(text).replaceAll(replacement),
                        expected.matcher(text).replaceFirst(replacement));
    }

    @Test
    void aReplacementMayNameAGroup() {
        assertThat(Regex.compile("(?P<box>\\w+)@")
                        .replacer("${box} at ", Regex.Reach.ALL)
                        .apply("ann@home"))
                .isEqualTo("ann at home");
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aPatternThatWouldBacktrackForYearsIsAnswered() {
        String pattern = "(a*)a*a*a*a*a*a*b|(c)";
        assertThat(SharedSyntax.inJava(pattern)).isPresent();
        assertThat(Regex.compile(pattern).groups("a".repeat(20_000) + "c")).containsExactly("c", null, "c");
    }
}
